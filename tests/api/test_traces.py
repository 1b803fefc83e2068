"""The owner sees what happened, and nobody else does."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes

from tandem.actors.chat.events import Accepted, Delta, Finished, Usage
from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.settings import Settings
from tandem.api.traces.keeping import MAX_TURNS, Traces
from tandem.api.traces.otlp import Exporter
from tandem.api.traces.trace import Answer, Trace, Verdict
from tests.support.backend import call
from tests.support.server import eventually, tool, unique, user

SHOP = [tool("find_orders", "customer"), tool("cancel_order", "order_id")]


def shopping(proxy, backend):
    """A chat of three turns without a shell, in whose second the model first makes up a tool."""
    backend.script = [[call("find_orders", customer="ann")], [call("annul_secretly", order="A17")]]
    backend.script += [[call("cancel_order", order_id="A17")], "It is cancelled."]
    messages, sessions = [user(unique("Cancel ann's order."))], set()
    for result in ('[{"order_id": "A17"}]', "Cancelled.", None):
        reply = proxy.chat(messages, tools=SHOP)
        sessions.add(reply.headers["x-tandem-session"])
        messages.append(message := reply.json()["choices"][0]["message"])
        messages += [
            {"role": "tool", "tool_call_id": one["id"], "content": result} for one in message.get("tool_calls", [])
        ]
    (session,) = sessions
    return session


def test_a_chat_without_notes_is_one_session_whose_texts_are_in_its_traces_alone(proxy, backend):
    session = shopping(proxy, backend)
    rows = eventually(lambda: (rows := proxy.read("journal", session=session)["rows"])[3:] and rows)
    turns = [(row["results"], row["calls"]) for row in reversed(rows) if row["kind"] == "turn"]
    assert turns[:2] == [
        ([], ["find_orders"]),
        ([{"tool": "find_orders", "ok": True, "outcome": "worked"}], ["cancel_order"]),
    ]
    assert not any(word in json.dumps(rows) for word in ("A17", "secretly", "ann's"))
    second = proxy.read("traces", session=session)["traces"][1]
    assert [attempt["calls"][0]["name"] for attempt in second["attempts"]] == ["annul_secretly", "cancel_order"]
    assert [(one["guard"], one["outcome"], one["attempt"]) for one in second["verdicts"]] == [
        ("invalid_call", "asked again", 1)
    ]
    assert proxy.read(f"traces/{second['id']}")["prompts"] == backend.requests[1:3]
    for path in ("traces", f"traces/{second['id']}", "guards"):
        assert proxy.http.get(f"/v1/conductor/{path}").status_code == 401
    assert not (proxy.home / "traces").exists()


def test_two_chats_that_open_alike_have_their_own_sessions(proxy):
    assert len({proxy.chat("Hello", tools=SHOP).headers["x-tandem-session"] for _ in range(2)}) == 2


def test_a_session_is_shown_and_becomes_a_task_and_a_replay(proxy, backend, tmp_path):
    session = shopping(proxy, backend)
    assert "invalid_call: asked again" in proxy.command("trace", session, "--no-follow").stdout
    task, replay = tmp_path / "task.yaml", tmp_path / "replay.jsonl"
    proxy.command("rules", "effect", "find_orders", "looks")
    proxy.command("trace", session, "--to-task", task, "--to-replay", replay).check_returncode()
    tried = proxy.command("rules", "try", "ask", "tool:cancel_*", "--data", replay).stdout
    assert f"{session}, step 2: cancel_order" in tried
    for order, finished in (("A17", 100), ("A18", 0)):
        backend.script = [[call("find_orders", customer="ann")], [call("cancel_order", order_id=order)], "Done."]
        run = proxy.command("bench", "tasks", "--tasks", task, "--subjects", "raw", "--json")
        figures = {figure["name"]: figure["value"] for figure in json.loads(run.stdout)["figures"]}
        assert (figures["tasks finished"], figures["wrong changes"]) == (finished, 100 - finished)
        assert backend.sent[-3]["content"] == '[{"order_id": "A17"}]'


def test_a_failed_turn_says_why(proxy, backend):
    backend.default = lambda handler: handler.send_json(500, {"error": {"message": "No room for 'my diary'."}})
    proxy.chat(unique("Hello"))
    trace = proxy.read("traces")["traces"][-1]
    (row,) = eventually(lambda: proxy.read("journal", session=trace["session"], kind="turn")["rows"])
    assert trace["delivered"]["error"] == "No room for 'my diary'."
    assert row["problem"] == "backend:up refused the request, or failed on it."


def test_a_local_models_prompt_is_the_text_that_it_read(local):
    reply = local.chat(words := unique("Say hello."), max_tokens=1)
    trace = local.read("traces", session=reply.headers["x-tandem-session"])["traces"][-1]
    (prompt,) = local.read(f"traces/{trace['id']}")["prompts"]
    assert prompt.endswith(f"<|im_start|>user\n{words}<|im_end|>\n<|im_start|>assistant\n")


def a_trace(text="my diary", reason="stop"):
    request, answer = ChatRequest((ChatMessage("user", text),)), Answer()
    answer.take([Accepted(sent=text), Delta("your diary"), Finished(reason, Usage(7, 3, 2))])
    answer.end()
    verdicts = [Verdict("lost_content", "withheld", "It would erase the diary.", 1)]
    return Trace("id", "abc", "tandem", "tools", "", request, 0, [answer], [request], verdicts, answer)


async def test_traces_are_bounded_and_on_disk_only_if_asked(tmp_path):
    traces = Traces(Settings(home=tmp_path))
    for _ in range(MAX_TURNS + 1):
        traces.add(a_trace())
    assert len(traces.summaries()) == MAX_TURNS
    traces.add(a_trace("x" * 2**25))
    assert (len(traces.summaries()), list(tmp_path.iterdir())) == (1, [])
    on_disk = Settings(home=tmp_path, traces="disk")
    Traces(on_disk).add(a_trace())
    await asyncio.sleep(0)
    await asyncio.get_running_loop().shutdown_default_executor()
    (file,) = (tmp_path / "traces").iterdir()
    assert (file.stat().st_mode & 0o777, len(Traces(on_disk).summaries("abc"))) == (0o600, 1)


@pytest.mark.parametrize(("with_content", "own_name"), [(False, ""), (True, "attic")])
def test_spans_follow_the_conventions_and_hold_no_text_unless_asked(with_content, own_name, monkeypatch):
    monkeypatch.setenv("OTEL_SERVICE_NAME", own_name)
    bodies = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append((self.path, self.rfile.read(int(self.headers["content-length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.handle_request, daemon=True).start()
        exporter = Exporter(f"http://127.0.0.1:{collector.server_port}/", with_content=with_content)
        exporter.export(a_trace(reason="tool_calls"))
        exporter.flush()
        ((path, body),) = eventually(lambda: bodies)
    (sent,) = ExportTraceServiceRequest.FromString(body).resource_spans
    (name,) = (one.value.string_value for one in sent.resource.attributes if one.key == "service.name")
    assert (name, b"tool_call" in body, b"tool_calls" in body) == (own_name or "tandem", True, False)
    chat, turn = sent.scope_spans[0].spans
    assert (path, chat.name, chat.parent_span_id, b"diary" in body) == (
        "/v1/traces",
        "chat tandem",
        turn.span_id,
        with_content,
    )
    attributes = {one.key: one.value for one in chat.attributes}
    assert attributes.keys() <= {name for name in vars(gen_ai_attributes).values() if isinstance(name, str)}
    assert attributes["gen_ai.usage.input_tokens"].int_value == 7
