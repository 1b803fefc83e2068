"""Chats that open with the same words stay apart, and one request's cost stays its own."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.api.wire.json_text import read_json
from tests.support.server import AGENT, assistant, eventually, tool, unique, user

CODE = "Write a Python function that parses ISO dates."


def set_coding(proxy, text):
    proxy.save("packages", lambda document: document["packages"]["coding"].update(text=text)).raise_for_status()


def test_a_new_chat_gets_todays_packages_and_an_old_one_keeps_its_own(proxy, backend):
    opening = [user(unique(CODE))]
    for text in ("Old", "New"):
        set_coding(proxy, f"{text} rule.")
        backend.script = [f"{text} answer."]
        proxy.chat(opening, tools=AGENT)
        assert f"{text} rule." in backend.sent[0]["content"]
    for answer, rule in (("Old answer.", "Old rule."), ("New answer.", "New rule."), ("Reworded.", "New rule.")):
        proxy.chat([*opening, assistant(answer), user("shorter")], tools=AGENT)
        assert rule in backend.sent[0]["content"]


def test_a_caller_never_gets_the_note_of_another_with_other_tools(proxy, backend):
    opening = [user(unique(CODE))]
    set_coding(proxy, "For the first caller.")
    proxy.chat(opening, tools=AGENT)
    set_coding(proxy, "For the second.")
    proxy.chat([*opening, assistant("Begun elsewhere."), user("shorter")], tools=[*AGENT, tool("other")])
    assert "first caller" not in json.dumps(backend.sent)


def test_two_who_say_hi_have_a_session_each(proxy):
    opening = [user(unique("hi"))]
    turns = [opening, opening, *([*opening, assistant(), user(words)] for words in ("I am A.", "I am B."))]
    turns.append([*turns[2], assistant(), user("Still A.")])
    for messages in turns:
        proxy.chat(messages)
    eventually(lambda: proxy.rows("turn")[0]["message_chars"] == len("Still A."))
    first, second, a, b, a_again = (row["session"] for row in reversed(proxy.rows("turn")[:5]))
    assert (len({first, second, b}), a, a_again) == (3, second, second)


def test_a_router_that_is_late_says_so_everywhere(proxy):
    def hurry(document):
        for stage in document["stages"]:
            stage["latency_budget_ms"] = 1

    proxy.save("router", hurry).raise_for_status()
    assert "deadline" in proxy.explain(unique(CODE))["fallbacks"]["router"]
    proxy.chat(unique(CODE))
    eventually(lambda: "router" in proxy.rows("turn")[0]["fallbacks"])
    assert 'tandem_fallbacks_total{part="router"} 0.0' not in proxy.http.get("/metrics").text
    assert "planned without the router" in eventually(proxy.log.read_text)


@pytest.mark.parametrize(
    ("messages", "said"),
    [([user([{}] * 300_000)], "commas and brackets"), ([user("a" * 4_000_001)], "maximum context length")],
    ids=["values", "text"],
)
def test_a_body_that_would_hold_up_others_is_refused(proxy, messages, said):
    reply = proxy.chat(messages)
    assert (reply.status_code, said in reply.text) == (413, True)


@given(st.lists(st.sampled_from(["\ud83d", "\ude00", "\\", "ud83d", "a"])).map("".join))
def test_only_halves_of_pairs_are_mended(text):
    assert read_json(json.dumps(text).encode()) == text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def test_a_schema_with_a_long_chain_of_references_ends_no_engine(local):
    def chain(levels, depth):
        links = {f"{n}": {"$ref": f"#/$defs/{n + 1}"} for n in range(levels)}
        for _ in range(depth):
            links = {name: {"items": link} for name, link in links.items()}
        return {"$defs": links | {f"{levels}": {"type": "null"}}, "$ref": "#/$defs/0"}

    restarts = local.actor("llm")["restarts"]
    for schema in (chain(7_000, 0), chain(150, 150)):
        wanted = {"type": "json_schema", "json_schema": {"schema": schema}}
        assert local.chat("Hello", max_tokens=2, response_format=wanted).status_code in (200, 400)
    assert local.actor("llm")["restarts"] == restarts
