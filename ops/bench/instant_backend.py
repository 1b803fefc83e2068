"""A backend that answers at once, so that all the time that is measured in front of it is the proxy's."""

import contextlib
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

_CHUNK = {"choices": [{"index": 0, "delta": {"content": "Done."}, "finish_reason": "stop"}]}
_STREAM = f"data: {json.dumps(_CHUNK)}\n\ndata: [DONE]\n\n".encode()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        head = f"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ncontent-length: {len(_STREAM)}\r\n\r\n"
        self.wfile.write(head.encode() + _STREAM)

    def log_message(self, *_: Any) -> None:
        pass


def serve_arguments(backend: str, deciders: str) -> list[str]:
    """For a `tandem serve` whose reasoner is this backend."""
    return ["--backend", f"up={backend}", "--model", "backend:up/any", "--deciders", deciders]


@contextlib.contextmanager
def instant_backend() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
