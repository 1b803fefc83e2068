#!/bin/sh
# Gets the programs that the tests drive, if they are missing. `long` adds those of `make test-long`.
# Prometheus is only unpacked into build/tools: installing Debian's package would start a service.
set -eu
missing=""
.venv/bin/python -c 'from tandem.kit.chrome import find_chrome; find_chrome()' 2>/dev/null || missing="chromium"
[ "$(uname -s)" != Linux ] || command -v bwrap >/dev/null || missing="$missing bubblewrap"
command -v curl >/dev/null || missing="$missing curl"
if [ "${1:-}" = long ] && [ "$(uname -sm)" = "Linux x86_64" ]; then
    command -v qemu-aarch64 >/dev/null || missing="$missing qemu-user"
    command -v aarch64-linux-gnu-gcc >/dev/null || missing="$missing gcc-aarch64-linux-gnu libc6-dev-arm64-cross"
fi
if [ "${1:-}" = long ] && [ ! -d build/engines ] && command -v micromamba >/dev/null; then
    # Only these programs go on the PATH. The agents need a newer Node.js than most systems have.
    for wanted in "llama-server llama.cpp=*=cpu*" "ollama ollama=*=cpu*" "node nodejs=22"; do
        program=${wanted%% *}
        micromamba create -q -y -p "$PWD/build/conda/$program" -c conda-forge "${wanted#* }"
        mkdir -p build/conda/bin
        ln -sf "$PWD/build/conda/$program/bin/$program" build/conda/bin/
    done
    mkdir build/engines
    mv build/conda/bin build/engines/
fi
command -v promtool >/dev/null && unpacked="" || unpacked="prometheus"
[ -n "$missing$unpacked" ] || exit 0

echo "Getting what the tests need:$(printf ' %s' $missing $unpacked)"
if command -v apt-get >/dev/null; then
    [ "$(id -u)" = 0 ] && as_root="" || as_root="sudo"
    $as_root apt-get update -qq
    if [ -n "$missing" ]; then
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing fonts-dejavu-core
    fi
    if [ -n "$unpacked" ]; then
        mkdir -p build/tools
        cd build/tools
        apt-get download -qq prometheus $(apt-cache pkgnames promtool)
        for package in *.deb; do dpkg -x "$package" . && rm "$package"; done
    fi
elif command -v brew >/dev/null; then
    brew install $(echo "$missing $unpacked" | sed 's/chromium/google-chrome/')
else
    echo "Install them with this system's package manager, then run the tests again." >&2
    exit 1
fi
