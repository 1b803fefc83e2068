#!/bin/sh
# Installs the programs that the tests drive, if they are missing: a browser and Prometheus.
set -eu
missing=""
.venv/bin/python -c 'from tandem.kit.chrome import find_chrome; find_chrome()' 2>/dev/null || missing="chromium"
command -v promtool >/dev/null || missing="$missing prometheus"
command -v curl >/dev/null || missing="$missing curl"
[ -n "$missing" ] || exit 0

echo "Installing what the tests need:$(printf ' %s' $missing)"
if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && as_root="" || as_root="sudo"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing fonts-dejavu-core
elif command -v brew >/dev/null; then
    brew install $(echo "$missing" | sed 's/chromium/google-chrome/')
else
    echo "Install them with this system's package manager, then run the tests again." >&2
    exit 1
fi
