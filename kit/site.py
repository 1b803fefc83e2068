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

HIDDEN_FILE = "The kit serves no hidden file"


class _Files(http.server.SimpleHTTPRequestHandler):
    extensions_map = {  # noqa: RUF012 - the base class declares it so
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def send_head(self) -> Any:
        path = urllib.parse.unquote(self.path.partition("?")[0])
        # .env and .git are no part of a page, but bundlers keep their output in such folders.
        is_hidden = "/." in re.sub(r"/node_modules/\.(vite|pnpm|cache)/", "/", path)
        if is_hidden:
            exists = Path(self.translate_path(self.path)).exists()
            return self.send_error(403, HIDDEN_FILE) if exists else self.send_error(404)
        return super().send_head()

    def translate_path(self, path: str) -> str:
        """A page in a subfolder asks for `../style.css` as `/style.css`, so the folders above it count too."""
        root = Path(self.directory)
        wanted = Path(super().translate_path(path)).relative_to(root)
        above = [folder for folder in root.parents if folder.is_relative_to(Path.cwd())]
        for folder in [root, *above]:
            if (folder / wanted).exists():
                return str(folder / wanted)
        return str(root / wanted)

    def log_message(self, *_: Any) -> None:
        pass


class _Site(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_: Any) -> None:
        pass  # a browser hangs up whenever it likes


def _split_target(target: str) -> tuple[str, str]:
    """The path, and the query or fragment that follows it."""
    if Path(target).exists():
        return target, ""
    parts = re.fullmatch(r"(?:file://)?([^?#]*)(.*)", target)
    if not parts:
        return target, ""
    return urllib.request.url2pathname(parts[1]), parts[2]


def _find_page(name: str) -> Path:
    page = Path(name).absolute()
    if page.is_dir():
        page /= "index.html"
    if page.is_file():
        return page
    problem = f"There is no {short(str(page))}: give a URL or an HTML file"
    if others := sorted(found.name for found in page.parent.glob("*.html")):
        problem += f", such as {', '.join(others[:5])}"
    raise CannotRunError(f"{problem}.")


@contextlib.contextmanager
def served(target: str) -> Iterator[str]:
    if re.match(r"https?://|data:|about:", target):
        yield target
        return
    if re.match(r"(localhost|127\.0\.0\.1)(:\d+|/|$)", target):
        yield f"http://{target}"
        return
    name, suffix = _split_target(target)
    page = _find_page(name)
    with _Site(("127.0.0.1", 0), functools.partial(_Files, directory=str(page.parent))) as site:
        threading.Thread(target=site.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{site.server_port}/{urllib.parse.quote(page.name)}{suffix}"
        finally:
            site.shutdown()
