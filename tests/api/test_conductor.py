import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem.api.documents.whole import shipped_documents
from tandem.api.reading.words import users_words
from tandem.packages.package import estimate_tokens
from tests.support.backend import call
from tests.support.server import AGENT, assistant, eventually, tool, unique, user

CODE, PAGE, POEM = (
    "Write a Python function that parses dates.",
    "Build a landing page for a florist.",
    "Write a poem about rain.",
)
MISLEADING = [
    tool("kb_exec", "command"),
    tool("task", "prompt", optional=["command"]),
    tool("add_memory", "content", optional=["path"]),
]
HERMES = [tool("terminal", "command"), tool("write_file", "path", "content"), tool("skill_view", "name")]


def ran(output, command="pytest"):
    made = call("bash", command=command)
    return [
        {"role": "assistant", "content": None, "tool_calls": [made]},
        {"role": "tool", "tool_call_id": made["id"], "content": output},
    ]


@pytest.mark.parametrize(
    ("tools", "headers", "client", "profile", "card"),
    [
        (None, {}, "unknown", "general", None),
        (MISLEADING, {}, "unknown", "tools", None),
        (MISLEADING, {"X-OpenWebUI-Chat-Id": "1"}, "open-webui", "chat", "tool-card"),
        ([tool("sh", "cmd"), tool("put", "file_path", "content")], {}, "unknown", "coding", "tandem-harness"),
        (AGENT, {"User-Agent": "opencode/1.19"}, "opencode", "coding", "tools-opencode"),
        (HERMES, {}, "hermes", "hermes", "tools-hermes"),
        (AGENT, {"X-Tandem-Profile": "raw"}, "unknown", "raw", None),
    ],
)
def test_a_profile_follows_the_header_then_the_shape(proxy, tools, headers, client, profile, card):
    plan = proxy.explain(unique(CODE), headers, tools=tools)
    assert (plan["client"], plan["profile"], bool(plan["note"])) == (client, profile, profile not in ("raw", "tools"))
    assert card is None or card in plan["packages"]
    assert "{tandem_" not in plan["note"]


def test_packages_fit_the_tools(proxy):
    bare, agent = proxy.explain(unique(PAGE)), proxy.explain(unique(PAGE), tools=AGENT)
    assert "page-answer" in bare["packages"]
    assert {"testing", "test-page", "page"} <= {entry["name"] for entry in bare["left_out"]}
    assert "in your answer" in bare["note"]
    assert agent["packages"][:3] == ["testing", "page", "test-page"]
    assert f"{proxy.url}/v1/laya/kit" in agent["note"]
    assert "write(path*, content*) takes a path" in agent["note"]
    assert "threejs-scene" in proxy.explain("Let me fly through a canyon and look around.")["packages"]


def test_the_package_question_picks_one_or_none(proxy):
    assert (
        "test-api"
        in proxy.explain("Add a POST endpoint to the HTTP API server that returns JSON.", tools=AGENT)["packages"]
    )
    assert not [
        name
        for name in proxy.explain("Rename the variable foo to bar.", tools=AGENT)["packages"]
        if name.startswith("test-")
    ]


def test_no_shipped_text_is_cut_by_its_own_limit():
    for name, package in shipped_documents()["packages"]["packages"].items():
        assert estimate_tokens(package["text"]) <= package["max_tokens"], name


@pytest.mark.parametrize("mode", ["raw", "shadow"])
def test_raw_and_shadow_send_the_clients_own_request(proxy, backend, mode):
    messages = [user(unique(CODE))]
    proxy.chat(messages, {"X-Tandem": mode}, tools=AGENT)
    assert backend.requests == [{"model": "scripted", "messages": messages, "tools": AGENT}]
    eventually(lambda: ("coding" in proxy.rows("turn")[0]["packages"]) == (mode == "shadow"))


@settings(max_examples=20)
@given(
    st.lists(
        st.sampled_from([CODE, PAGE, POEM, "shorter", "Thanks!", "ran: 2 failed", "ran: ok"]), min_size=1, max_size=6
    )
)
def test_each_prompt_is_a_prefix_of_the_next(proxy, backend, turns):
    backend.default = [call("bash", command="make")]  # no guard objects to it, so the last request is the client's
    proxy.save("profiles", lambda document: document["profiles"]["coding"].update(library="on"))
    messages, before, offered = [user(unique(CODE))], [], []
    for turn in [*turns, "Thanks!"]:
        offered += filter(None, proxy.chat(messages, tools=AGENT).headers["x-tandem-packages"].split(","))
        assert backend.sent[: len(before)] == before
        before = backend.sent
        messages += ran(turn) if turn.startswith("ran") else [assistant(), user(turn)]
    assert len(offered) == len(set(offered))


def test_notes_survive_an_edit_and_a_history_that_is_serialised_again(proxy, backend):
    backend.default = [call("bash", command="make")]
    text, turn = unique(CODE), ran("ok")
    proxy.chat([user(f"{text}<system-reminder>plan mode</system-reminder>")], tools=AGENT)
    note = backend.sent[0]["content"].partition("</system-reminder>")[2]
    proxy.chat([user(text), *turn], tools=AGENT)
    proxy.save("packages", lambda document: document["packages"]["coding"].update(text="Edited."))
    turn[0] = json.loads(json.dumps(turn[0]).replace('\\": ', '\\":')) | {"content": "", "reasoning_content": "hm"}
    reply = proxy.chat([user([{"type": "text", "text": text}]), *turn, assistant(), user("shorter")], tools=AGENT)
    assert backend.sent[0]["content"] == [{"type": "text", "text": text + note}]
    assert reply.headers["x-tandem-class"] == "code_edit"
    proxy.chat(
        [user(unique("Summary: we were writing a Python function that parses dates.")), *ran("ok"), user(CODE)],
        tools=AGENT,
    )
    assert "Edited." in backend.sent[-1]["content"]


def test_histories_part_where_they_differ(proxy, backend):
    opening = [user(unique(CODE))]
    for messages in (opening, [*opening, assistant(), user(PAGE)], [*opening, assistant(), user(POEM)]):
        proxy.chat(messages)
    first, page, poem = (request["messages"] for request in backend.requests)
    assert first[0] == page[0] == poem[0] != opening[0]
    assert ("```html" in page[2]["content"], "```html" in poem[2]["content"]) == (True, False)


@pytest.mark.parametrize(
    ("messages", "kind"),
    [
        ([{"role": "system", "content": "You are a title generator."}, user("Generate a title:"), user(CODE)], "title"),
        (
            [{"role": "system", "content": "Generate a short title (3-7 words) for a conversation."}, user(CODE)],
            "title",
        ),
        ([user(f"### Task:\nName it.\n<chat_history>{CODE}</chat_history>")], "title"),
        (
            [{"role": "system", "content": "Be exact."}, user(f"<conversation>{CODE}</conversation> Summarise.")],
            "compaction",
        ),
        ([user(f"You are a summarization agent creating a context checkpoint.\n{CODE}")], "compaction"),
        ([user("Write a Python function that summarizes a chat history.")], None),
        ([user("Write a title for my essay on the chat apps of the 1990s.")], None),
    ],
)
def test_side_requests_get_no_note(proxy, messages, kind):
    plan = proxy.explain(messages)
    assert (plan["side_request"], bool(plan["note"])) == (kind, kind is None)


def test_a_class_is_added_with_no_training_and_notes_keep_to_their_share(proxy):
    cooking = {
        "description": "Recipes and cooking",
        "examples": ["How do I make risotto?", "A recipe for pancakes", "What can I bake with apples?"],
    }
    proxy.save(
        "router", lambda d: d["classes"].update(cooking=cooking | {"policy": {"effort": "Use grams."}})
    ).raise_for_status()
    assert "Use grams." in proxy.explain("Give me a recipe for lentil soup")["note"]
    proxy.save("router", lambda document: document.update(note_share=0.01))
    plan = proxy.explain(unique(CODE), tools=AGENT)
    assert 0 < estimate_tokens(plan["note"]) <= 328
    assert any("share" in entry["reason"] for entry in plan["left_out"])


def test_the_class_sets_thinking_unless_the_client_does(proxy, backend):
    proxy.chat(unique(POEM))
    proxy.chat(unique(POEM), chat_template_kwargs={"enable_thinking": True})
    assert [request["chat_template_kwargs"]["enable_thinking"] for request in backend.requests] == [False, True]


def test_no_users_text_is_stored(proxy):
    proxy.chat([user(f"{CODE} zanzibarquux"), *ran("Error: zanzibarquux")], tools=AGENT)
    proxy.http.get("/v1/library/search?q=zanzibarquux")
    proxy.http.post(
        "/v1/laya/ask", json={"question": "zanzibarquux?", "choices": ["a", "zanzibarquux"], "text": "zanzibarquux"}
    )
    eventually(lambda: proxy.rows("ask"))
    assert not [path for path in proxy.home.rglob("*") if path.is_file() and b"zanzibarquux" in path.read_bytes()]


def test_retrieval_in_each_mode(proxy, backend):
    opening, prompts = [user("Add a --verbose flag")], {}
    failed = ran("pandas.errors.MergeError: DataFrame merge keys are not unique\nExit Code: 1")
    for mode in ("off", "shadow", "on"):
        proxy.save("profiles", lambda d, mode=mode: d["profiles"]["coding"].update(library=mode))
        proxy.chat([user("Write a Dockerfile that builds a small container image")], {"X-Tandem": "fresh"}, tools=AGENT)
        prompts[mode] = backend.sent
    assert prompts["off"] == prompts["shadow"] != prompts["on"]
    eventually(
        lambda: (
            {("shadow", "docker"), ("on", "docker")} <= {(row["mode"], row["pick"]) for row in proxy.rows("retrieval")}
        )
    )
    assert "pandas" not in proxy.chat(opening, tools=AGENT).headers["x-tandem-packages"]
    assert proxy.chat(opening + ran("3 passed"), tools=AGENT).headers["x-tandem-packages"] == ""
    assert proxy.chat(opening + failed, tools=AGENT).headers["x-tandem-packages"] == "pandas"


def test_the_users_words_leave_out_wrappers_and_a_pastes_middle():
    text = "<system-reminder>Draw.</system-reminder>Fix this.\n\n" + "middle " * 500 + "\n\nQuickly."
    assert users_words(text) == "Fix this.\nQuickly."


def test_tool_choice_does_not_change_a_sessions_profile(proxy, backend):
    messages = [user(unique(CODE))]
    proxy.chat(messages, tools=AGENT)
    proxy.chat([*messages, assistant(), user("shorter")], tools=AGENT, tool_choice="none")
    assert backend.sent[0] == backend.requests[0]["messages"][0] != messages[0]
