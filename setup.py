"""Adds the dashboard's JSON editor to the package as it is built. All the rest is in pyproject.toml."""

import base64
import hashlib
import io
import os
import shutil
import tarfile
import urllib.request
from pathlib import Path

from setuptools import setup

VERSION = "3.13.1"
SHA512 = "6U/eD+clhhqlbt/G3CSEg6xn76cNKAAKh9ucUcLFbPRC7pG5igqcmp08TzpU1j77Kvp7TESABdTFzHekan0g1Q=="
FOLDER = Path(__file__).parent / "api/dashboard/vendor"
FILES = {
    "package/standalone.js": "jsoneditor.js",
    "package/themes/jse-theme-dark.css": "jsoneditor-dark.css",
    "package/LICENSE.md": f"jsoneditor-{VERSION}-LICENSE.md",
}


def fetch_editor() -> None:
    registry = os.environ.get("NPM_CONFIG_REGISTRY", "https://registry.npmjs.org").rstrip("/")
    url = f"{registry}/vanilla-jsoneditor/-/vanilla-jsoneditor-{VERSION}.tgz"
    with urllib.request.urlopen(url, timeout=30) as response:
        archive = response.read()
    if base64.b64encode(hashlib.sha512(archive).digest()).decode() != SHA512:
        raise SystemExit(f"{url} is not the file that this release was made with.")
    shutil.rmtree(FOLDER, ignore_errors=True)  # or another version's files would be shipped too
    FOLDER.mkdir()
    with tarfile.open(fileobj=io.BytesIO(archive)) as package:
        for member, name in FILES.items():
            (FOLDER / name).write_bytes(package.extractfile(member).read())


if not all((FOLDER / name).exists() for name in FILES.values()):
    try:
        fetch_editor()
    except OSError as error:
        # Building on without it would give one commit two different packages.
        advice = "Set NPM_CONFIG_REGISTRY to a mirror of npm's registry, or install a wheel that was built elsewhere."
        raise SystemExit(f"The dashboard's JSON editor cannot be fetched ({error}). {advice}") from None

setup()
