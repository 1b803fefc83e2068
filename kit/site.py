"""From a URL, a file or a folder to an address. Files are served on loopback, as ES modules do not load from disk."""

from __future__ import annotations

import contextlib
import functools
import http.server
import re
import threading
import urllib.parse
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tandem.kit.exits import CannotRunError, short


class _Files(http.server.SimpleHTTPRequestHandler):
    extensions_map = {  # noqa: RUF012 - the base class declares it so
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def send_head(self) -> Any:
        if "/." in urllib.parse.unquote(self.path.partition("?")[0]):  # .env and .git are no part of a page
            return self.send_error(404)
        return super().send_head()

    def translate_path(self, path: str) -> str:
        """A page in a subfolder asks for `../style.css` as `/style.css`, so the folders above it count too."""
        root = Path(self.directory)
        wanted = Path(super().translate_path(path)).relative_to(root)
        folders = [root, *(folder for folder in root.parents if folder.is_relative_to(Path.cwd()))]
        return str(next((folder / wanted for folder in folders if (folder / wanted).exists()), root / wanted))

    def log_message(self, *_: Any) -> None:
        pass


class _Site(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_: Any) -> None:
        pass  # a browser hangs up whenever it likes


@contextlib.contextmanager
def served(target: str) -> Iterator[str]:
    if re.match(r"https?://|data:|about:", target):
        yield target
        return
    if re.match(r"(localhost|127\.0\.0\.1)(:\d+|/|$)", target):
        yield f"http://{target}"
        return
    name, suffix = target, ""
    if not Path(target).exists() and (parts := re.fullmatch(r"(?:file://)?([^?#]*)(.*)", target)):
        name, suffix = urllib.request.url2pathname(parts[1]), parts[2]
    path = Path(name).absolute()
    page = path / "index.html" if path.is_dir() else path
    if not page.is_file():
        others = ", ".join(sorted(found.name for found in page.parent.glob("*.html"))[:5])
        raise CannotRunError(
            f"There is no {short(str(page))}: give a URL or an HTML file" + (f", such as {others}." if others else ".")
        )
    with _Site(("127.0.0.1", 0), functools.partial(_Files, directory=str(page.parent))) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/{urllib.parse.quote(page.name)}{suffix}"
        finally:
            site.shutdown()
