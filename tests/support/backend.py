"""A scripted OpenAI-compatible server."""

import json
import select
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

_ids = count()


def call(name, **arguments):
    return {
        "id": f"call_{next(_ids)}",
        "type": "function",
        "function": {"name": name, "arguments": json.dumps(arguments)},
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.pages.get(self.path)
        self.send_json(self.server.status or (200 if page else 404), page)

    def do_POST(self):
        backend = self.server
        self.body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        backend.requests.append(self.body)
        backend.headers = self.headers
        reply = backend.script.pop(0) if backend.script else backend.default
        if callable(reply):
            reply = reply(self)
        if reply is not None:
            self.answer(reply)

    def answer(self, reply):
        """A text, a tuple of its pieces, or a list of tool calls."""
        calls, pieces = (reply, ()) if isinstance(reply, list) else ([], (reply,) if isinstance(reply, str) else reply)
        reason, usage = "tool_calls" if calls else "stop", {"prompt_tokens": 7, "completion_tokens": 3}
        if not self.body.get("stream"):
            message = {"role": "assistant", "content": "".join(pieces), "tool_calls": calls}
            return self.send_json(200, {"choices": [{"message": message, "finish_reason": reason}], "usage": usage})
        deltas = [{"content": piece} for piece in pieces] + [
            {"tool_calls": [c | {"index": n}]} for n, c in enumerate(calls)
        ]
        self.send_deltas(*deltas)
        self.send_event({"choices": [{"delta": {}, "finish_reason": reason}], "usage": usage})
        return self.wfile.write(b"data: [DONE]\n\n")

    def send_json(self, status, body):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def send_deltas(self, *deltas):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for delta in deltas:
            self.send_event({"choices": [{"delta": delta}]})

    def send_event(self, event):
        self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def stall(self):
        """Until the caller hangs up."""
        self.server.stalled.set()
        if select.select([self.connection], [], [], 60)[0]:
            self.server.hung_up.set()

    def log_message(self, *_):
        pass


class Backend(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = ("--backend", f"up={self.url}", "--model", "backend:up/scripted")
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.requests, self.script, self.default = [], [], "Done."
        self.pages, self.status = {"/v1/models": {"data": []}}, None
        self.stalled, self.hung_up = threading.Event(), threading.Event()

    def handle_error(self, *_):
        pass  # callers hang up on purpose

    @property
    def sent(self):
        return self.requests[-1]["messages"]
