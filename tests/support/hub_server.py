"""A stand-in for the Hugging Face hub on loopback, over folders, which the hub's real client can download from."""

import contextlib
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

COMMIT = "c0" * 20


def _tag(file):
    return hashlib.sha1(f"{file.name}{file.stat().st_size}".encode()).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        path = unquote(urlsplit(self.path).path).removeprefix("/api/models")
        repository, action, rest = re.fullmatch(r"/([^/]+/[^/]+)/?([^/]*)/?[^/]*/?(.*)", path).groups()
        if (folder := self.server.repositories.get(repository)) is None:
            return self._send(404, {"X-Error-Code": "RepoNotFound"})
        files = sorted(folder.iterdir())
        if action == "resolve":
            return self._send_file(folder / rest)
        if action in ("tree", "paths-info"):
            rows = [{"type": "file", "path": one.name, "size": one.stat().st_size, "oid": _tag(one)} for one in files]
            return self._send(200, {}, json.dumps(rows).encode())
        described = {"id": repository, "sha": COMMIT, "siblings": [{"rfilename": one.name} for one in files]}
        return self._send(200, {}, json.dumps(described).encode())

    do_HEAD = do_POST = do_GET

    def _send(self, status, headers, content=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(content)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def _send_file(self, file):
        if not file.is_file():
            return self._send(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
        size = file.stat().st_size
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        start, end = (int(wanted[1]), min(size, int(wanted[2] or size) + 1)) if wanted else (0, size)
        headers = {"Content-Length": end - start, "ETag": f'"{_tag(file)}"', "X-Repo-Commit": COMMIT}
        self._send(206 if wanted else 200, headers | {"Content-Range": f"bytes {start}-{end - 1}/{size}"})
        if self.command == "GET":
            with file.open("rb") as opened, contextlib.suppress(ConnectionError):
                self.connection.sendfile(opened, start, end - start)
        return None


@contextlib.contextmanager
def hub_server(repositories):
    """`repositories` are folders by their ids. Gives the address for HF_ENDPOINT."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.repositories = repositories
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
