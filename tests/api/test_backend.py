"""What passes through to a backend, and what happens when it misbehaves."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic_core import to_json

from tests.support.backend import Handler
from tests.support.server import AGENT, eventually, unique, user

RAW = {"X-Tandem": "raw"}


def test_unknown_fields_images_and_the_key_pass_through(keyed, backend):
    messages = [{"role": "user", "name": "kim", "content": [{"type": "image_url", "image_url": {"url": "data:,x"}}]}]
    keyed.chat(messages, RAW, mirostat=2, tools=AGENT)
    assert backend.requests[-1] == {"model": "scripted", "messages": messages, "mirostat": 2, "tools": AGENT}
    assert backend.headers["authorization"] == "Bearer up-key"


def test_calls_without_an_index_or_sharing_one_are_mended(keyed, backend):
    def sloppy(handler):
        pieces = [{"index": 0, "id": "a", "function": {"name": "read"}}, {"index": 0, "function": {"arguments": "{}"}}]
        pieces += [
            {"index": 0, "id": "b", "function": {"name": "read"}},
            {"function": {"name": "bash", "arguments": {"command": "ls"}}},
        ]
        handler.send_deltas(*({"tool_calls": [piece]} for piece in pieces))
        handler.wfile.write(b"data: [DONE]\n\n")

    backend.script = [sloppy]
    chunks = keyed.chunks("Hello", headers=RAW, tools=AGENT)
    calls = [call for chunk in chunks for call in chunk["choices"][0]["delta"].get("tool_calls", [])]
    assert [(call["index"], "id" in call) for call in calls] == [(0, True), (1, True), (2, True), (1, False)]
    assert chunks[-1]["choices"][0]["finish_reason"] == "tool_calls"
    assert not any("usage" in chunk for chunk in chunks)


@pytest.mark.parametrize(
    ("status", "message", "ours", "code"),
    [
        (429, "slow down", 429, None),
        (500, "oops", 502, None),
        (400, "exceeds the available context size", 400, "context_length_exceeded"),
    ],
)
def test_errors_keep_their_words(keyed, backend, status, message, ours, code):
    backend.default = lambda handler: handler.send_json(status, {"error": {"message": message}})
    reply = keyed.chat("Hello", stream=True)
    assert (reply.status_code, reply.json()["error"]["code"]) == (ours, code)
    assert message in reply.json()["error"]["message"]


def test_notes_give_way_to_an_overflow_and_a_refused_limit_is_dropped(keyed, backend):
    def strict(handler):
        if "max_tokens" in handler.body:
            return handler.send_json(400, {"error": {"message": "max_tokens is too large"}})
        if "tandem_note" in str(handler.body):
            return handler.send_json(400, {"error": {"message": "maximum context length"}})
        return "Fits."

    backend.default = strict
    reply = keyed.chat(unique("Add a flag."), tools=AGENT, max_tokens=65536)
    assert (reply.json()["choices"][0]["message"]["content"], reply.headers["x-tandem-packages"]) == ("Fits.", "")


def cut(handler):
    handler.send_deltas({"content": "Half"})


def garbage(handler):
    cut(handler)
    handler.wfile.write(b"data: \xff{]\n\n")


def endless_line(handler):
    cut(handler)
    handler.wfile.write(b"data: " + b"x" * 2**23)


def silence(handler):
    cut(handler)
    handler.stall()


@pytest.mark.parametrize("fault", [cut, garbage, endless_line, silence])
def test_a_broken_stream_ends_in_a_well_formed_error(keyed, backend, fault):
    backend.script = [fault]
    assert keyed.chunks("Hello")[-1]["error"]["type"] == "backend_error"


@pytest.mark.parametrize("stream", [False, True])
def test_a_client_that_leaves_is_passed_on(proxy, backend, stream):
    backend.script = [Handler.stall]
    with connection_sending(proxy, {"messages": [user("Hello")], "stream": stream}):
        assert backend.stalled.wait(10)
    assert backend.hung_up.wait(10)


def connection_sending(server, body):
    content, connection = to_json(body), socket.create_connection(("127.0.0.1", server.port))
    head = "POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    head += f"Content-Length: {len(content)}\r\n\r\n"
    connection.sendall(head.encode() + content)
    return connection


@pytest.mark.long
def test_a_client_that_never_reads_holds_up_nobody_and_is_dropped(proxy, backend):
    backend.script = [("x" * 100_000,) * 500]
    with connection_sending(proxy, {"messages": [user("Hello")], "stream": True}):
        eventually(lambda: backend.requests)
        assert proxy.chat("Hello").status_code == 200
        eventually(lambda: proxy.read("overview")["in_flight"] == 0, 60)


def test_two_hundred_clients_at_once(proxy):
    with ThreadPoolExecutor(200) as pool:
        assert set(pool.map(lambda n: proxy.chat(f"Hello {n}").status_code, range(200))) == {200}


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"[" * 100_000, 400), (b'{"messages": NaN}', 400), (b" " * (2**25 + 1), 413)],
    ids=["deep", "nan", "large"],
)
def test_bodies_past_the_limits(proxy, content, status):
    assert (
        proxy.http.post(
            "/v1/chat/completions", content=content, headers={"content-type": "application/json"}
        ).status_code
        == status
    )


def test_a_schema_past_the_limit(proxy):
    wanted = {"type": "json_schema", "json_schema": {"schema": {"enum": list(range(100_000))}}}
    assert proxy.chat("Hello", response_format=wanted).status_code == 413
