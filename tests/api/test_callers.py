"""Chats that open with the same words stay apart, and one request's cost stays its own."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.actors.errors import NotFoundError
from tandem.actors.local_models.catalog import Catalog
from tandem.actors.local_models.model import LocalModel
from tandem.actors.messages.api import Directory, Peer
from tandem.actors.settings import Settings
from tandem.api.peers import Peers
from tandem.api.reasoners import local_models
from tandem.api.reasoners.local_models import LocalModels
from tandem.api.web.created_models import CreatedModels
from tandem.api.web.identity import user_ids
from tandem.api.web.model_names import ModelNames
from tandem.api.wire.json_text import read_json
from tests.support.backend import call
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


def two_callers(way):
    """Each as headers and fields of a request."""
    ways = {
        "metadata": lambda name: ({}, {"metadata": {"user_id": name}}),
        "header": lambda name: ({"X-OpenWebUI-User-Id": name}, {}),
        "credential": lambda name: ({"Authorization": f"Bearer {name}"}, {}),
    }
    return map(ways.get(way, lambda name: ({}, {way: name})), ("ada", "bo"))


WAYS = ["user", "safety_identifier", "cache_salt", "metadata", "header", "credential"]


def cached(server, messages, caller):
    headers, fields = caller
    reply = server.chat(messages, headers | {"X-Tandem": "raw"}, max_tokens=1, **fields).json()
    return reply["usage"]["prompt_tokens_details"]["cached_tokens"]


def test_cached_tokens_do_not_tell_a_right_guess_from_a_wrong_one(local):
    system = {"role": "system", "content": unique("You answer questions about a bank. ") * 8}
    long_enough_for_the_disk = "Here is some more to read. " * 50
    ada, bo = two_callers("user")

    def with_code(code):
        return [system, user(f"My code is {code}. {long_enough_for_the_disk}")]

    cached(local, with_code(4711), ada)
    right = cached(local, with_code(4711), bo)
    assert (
        50 < right == cached(local, with_code(9999), ({}, {"user": "cy"})) < cached(local, with_code(4711), ada) - 300
    )


def test_nor_do_those_of_a_backend(proxy, backend):
    usage = {"prompt_tokens": 50, "completion_tokens": 5, "prompt_tokens_details": {"cached_tokens": 49}}
    reply = {"choices": [{"message": {"content": "Hm."}}], "usage": usage, "timings": {"cache_n": 49}}
    backend.default = lambda handler: handler.send_json(200, reply)
    opening = [user(unique("My code is 4711."))]
    ada, bo = two_callers("user")
    cached(proxy, opening, ada)
    assert cached(proxy, opening, bo) == 0
    assert "cache_n" not in proxy.chat(opening, user="cy").text
    assert cached(proxy, [*opening, assistant("Hm."), user("Well?")], ada) == 49


@pytest.mark.parametrize("way", WAYS)
def test_a_workers_hidden_results_come_back_to_their_own_caller_alone(proxy, backend, way):
    opening = [user(unique("Add."))]
    ada, bo = two_callers(way)
    backend.script = [[call("add", a=4710)], "Added."]
    proxy.chat(opening, ada[0], model="worker/lab.tester", **ada[1])
    for (headers, fields), sees_it in ((bo, False), (({}, {}), False), (ada, True)):
        proxy.chat([*opening, assistant("Added."), user("And?")], headers, model="worker/lab.tester", **fields)
        assert ("4711" in json.dumps(backend.sent)) is sees_it


def test_a_memory_is_found_by_its_own_caller_alone(keyed, backend):
    def headers(key):
        return {"Authorization": f"Bearer {key}"}

    def found(key, **parameters):
        return keyed.http.get("/v1/memory/search", params={"q": "heron"} | parameters, headers=headers(key)).json()

    backend.script = ['<tandem_memory op="add">Likes the heron.</tandem_memory>']
    keyed.chat(unique("Hello"), headers("adas-key"), user="kim")
    (memory,) = found("adas-key", user="kim")
    assert found("adas-key") == found("bos-key", user="kim") == found("the-key") == []
    assert keyed.http.get(f"/v1/memory/{memory['id']}").status_code == 404
    assert memory["id"] in str(keyed.read("memories"))

    opening = unique(CODE)
    for key, count in (("adas-key", 1), ("bos-key", 0)):  # by the address in a note
        keyed.chat(opening, headers(key), user="kim", tools=AGENT)
        address = re.search(r"/s/\w+", json.dumps(backend.sent))[0]
        assert len(keyed.http.get(f"{address}/v1/memory/search?q=heron").json()) == count
    assert keyed.http.get(f"{address[:27]}{memory['account']}/v1/memory/search?q=heron").status_code == 401


def test_claude_codes_chats_are_of_one_caller():
    def ids(session):
        user_id = json.dumps({"device_id": "d", "account_uuid": "", "session_id": session})
        return user_ids({"metadata": {"user_id": user_id}}, {})

    assert ids("one") == ids("two") != []


def test_a_clients_key_stays_away_from_the_backend(proxy, backend):
    body = {"model": "claude-opus-4", "max_tokens": 9, "messages": [user("Hello")]}
    proxy.http.post("/v1/messages", json=body, headers={"x-api-key": "sk-ant-private"}).raise_for_status()
    assert "private" not in str(backend.headers)


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("gemma3:12b", "backend:up/gemma3:12b"),
        ("phi", "backend:up/phi:latest"),
        ("Qwen3-8B", "tandem"),
        ("claude-haiku-4-5", "tandem"),
        ("gpt-4o-mini", "tandem"),
        ("gemma3:12B", None),
        ("gpt-oss:20b", None),
        ("tandme", None),
    ],
)
async def test_a_mistyped_model_is_not_answered_by_another(name, meant):
    listed = {name: f"backend:up/{name}" for name in ("gemma3:12b", "phi:latest")}
    settings = Settings(model="Qwen/Qwen3-8B", model_stores="none")
    names = ModelNames(settings, (), lambda: listed, LocalModels(settings, Peers()), CreatedModels(settings.home))
    if meant:
        assert (await names.find(name))[1] == meant
    else:
        with pytest.raises(NotFoundError, match=name):
            await names.find(name)


def test_a_workers_steps_share_the_limit_on_tokens(proxy, backend):
    backend.script = [[call("add", a=1)], [call("add", a=2)], "Too late."]
    reply = proxy.chat(unique("Add."), model="worker/lab.tester", max_tokens=6).json()
    assert [request["max_tokens"] for request in backend.requests] == [6, 3]
    assert (reply["choices"][0]["finish_reason"], reply["usage"]["completion_tokens"]) == ("length", 6)


async def test_the_disk_is_read_again_only_for_a_model_that_is_not_running(monkeypatch, tmp_path):
    readings = []
    catalog = Catalog(LocalModel(name, tmp_path, "folder", "chat", "llama", 0, 0) for name in ("up", "down", "o1-own"))
    monkeypatch.setattr(local_models, "read_catalog", lambda _: readings.append(1) or catalog)
    monkeypatch.setattr(local_models, "_FRESH_S", -1)
    settings, peers = Settings(), Peers()
    peers.update(Directory(1, {"model/up": Peer("model/up", "model", "ready", address="there")}))
    names = ModelNames(settings, (), dict, LocalModels(settings, peers), CreatedModels(settings.home))
    found = [(await names.find(name))[1] for name in ("gpt-4o", "up", "gpt-4o", "up")]
    assert (found, len(readings)) == (["tandem", "model/up"] * 2, 1)
    assert ([(await names.find(name))[1] for name in ("down", "o1-own")], len(readings)) == (
        ["model/down", "model/o1-own"],
        3,
    )


@pytest.mark.parametrize(("key", "is_the_owner"), [("the-key", True), ("adas-key", False)])
def test_only_the_owner_may_unload_a_model_here_or_on_a_backend(keyed, backend, key, is_the_owner):
    headers = {"Authorization": f"Bearer {key}"}
    reply = keyed.http.post("/api/generate", json={"model": "tandem", "keep_alive": 0}, headers=headers)
    keyed.chat("Hello", headers, keep_alive=0)
    assert (reply.status_code, "keep_alive" in backend.requests[-1]) == (200 if is_the_owner else 403, is_the_owner)
