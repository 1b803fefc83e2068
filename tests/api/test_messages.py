"""Anthropic's format, through its official SDK."""

import anthropic
import pytest

from tests.support.backend import call
from tests.support.server import unique, user

BASH = {"name": "Bash", "input_schema": {"type": "object", "properties": {"command": {"type": "string"}}}}
ASK = {"model": "claude-any", "max_tokens": 50}
CLAUDE_CODE = {"user-agent": "claude-cli/2.1"}


def sdk(server, key="none"):
    return anthropic.Anthropic(base_url=server.url, api_key=key, max_retries=0)


def ask(server, streamed, **fields):
    if not streamed:
        return sdk(server).messages.create(**ASK | fields)
    with sdk(server).messages.stream(**ASK | fields) as stream:
        return stream.get_final_message()


def text(words, **fields):
    return {"type": "text", "text": words, **fields}


@pytest.mark.parametrize("streamed", [False, True])
def test_a_call_and_its_result(proxy, backend, streamed):
    backend.script = [[call("Bash", command="ls"), call("Bash", command="pwd")], ("It ", "failed.")]
    messages = [user(unique("Where am I?"))]
    first = ask(proxy, streamed, messages=messages, tools=[BASH], system="Be brief.")
    assert (first.stop_reason, [block.input["command"] for block in first.content]) == ("tool_use", ["ls", "pwd"])
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    results = [
        {"type": "tool_result", "tool_use_id": first.content[0].id, "content": [image]},
        {"type": "tool_result", "tool_use_id": first.content[1].id, "content": "no way", "is_error": True},
    ]
    messages += [{"role": "assistant", "content": first.content}, user(results)]
    second = ask(proxy, streamed, messages=messages, tools=[BASH], system="Be brief.")
    assert (second.content[0].text, second.stop_reason, second.usage.input_tokens) == ("It failed.", "end_turn", 7)
    assert [message["role"] for message in backend.sent] == ["system", "user", "assistant", "tool", "tool"]
    assert backend.sent[3]["content"][0]["image_url"]["url"] == "data:image/png;base64,AAAA"
    assert backend.sent[4]["content"].startswith("Error:\nno way")


def test_thinking_streams_and_comes_back_and_a_cut_call_is_left_out(proxy, backend):
    def cut(handler):
        half = {"index": 0, "id": "a", "function": {"name": "Bash", "arguments": '{"command": "rm'}}
        handler.send_deltas({"reasoning_content": "Hm"}, {"reasoning_content": "."}, {"tool_calls": [half]})
        handler.send_event({"choices": [{"delta": {}, "finish_reason": "length"}]})

    backend.script = [cut]
    answer = ask(proxy, True, messages=[user("Hi")], tools=[BASH], thinking={"type": "adaptive"})
    assert ([block.thinking for block in answer.content], answer.stop_reason) == (["Hm."], "max_tokens")
    ask(proxy, False, messages=[user("Hi"), {"role": "assistant", "content": answer.content}, user("Go on")])
    assert backend.sent[1]["reasoning_content"] == "Hm."


def test_claude_codes_prompt_only_grows(proxy, backend):
    def send(number, messages):
        system = [text(f"x-anthropic-billing-header: cc_version={number};"), text("You are an agent.")]
        left = {"role": "system", "content": f"<total_tokens>{number} tokens left</total_tokens>"}
        body = ASK | {"system": system, "messages": [*messages, left], "tools": [BASH]}
        backend.requests.clear()
        proxy.http.post("/v1/messages?beta=true", json=body, headers=CLAUDE_CODE).raise_for_status()
        return backend.requests[0]["messages"]

    words = unique("Write a Python function that sorts.")
    reminder = text("<system-reminder>Write poems and stories.</system-reminder>")
    late = {"role": "system", "content": "The folder is /project."}
    first = send(1, [user([reminder, text(words, cache_control={"type": "ephemeral"})]), late])
    assert [message["role"] for message in first] == ["system", "user"]
    assert first[0]["content"] == "You are an agent."
    assert first[1]["content"].index("/project") < first[1]["content"].index(words)
    assert "In Claude Code" in first[1]["content"]

    history = [user([reminder, text(words)]), late, {"role": "assistant", "content": "Here."}]
    assert send(2, [*history, user("Thanks")])[:2] == first
    compact = "Your task is to create a detailed summary of the conversation so far. " + "Keep every detail. " * 20
    assert send(3, [*history, user(compact)]) == [*first, history[2], user(compact)]


def test_hosted_and_deferred_tools(proxy, backend):
    tools = [BASH, BASH | {"name": "Later", "defer_loading": True}, {"type": "web_search_1", "name": "web_search"}]
    found = {"type": "tool_result", "tool_use_id": "a", "content": [{"type": "tool_reference", "tool_name": "Later"}]}
    for messages, names in (([user("Hi")], ["Bash"]), ([user([found])], ["Bash", "Later"])):
        ask(proxy, False, messages=messages, tools=tools)
        assert [tool["function"]["name"] for tool in backend.requests[-1]["tools"]] == names


def test_errors_and_the_key(keyed, backend):
    with pytest.raises(anthropic.AuthenticationError) as refused:
        sdk(keyed).messages.create(messages=[user("Hi")], **ASK)
    assert (refused.value.body["type"], refused.value.body["error"]["type"]) == ("error", "authentication_error")
    with pytest.raises(anthropic.BadRequestError, match="messages"):
        sdk(keyed, "the-key").messages.create(messages=[], **ASK)
    backend.script = [lambda handler: handler.send_deltas({"content": "Half"})]
    with pytest.raises(anthropic.APIStatusError, match="broke off"):
        list(sdk(keyed, "the-key").messages.create(messages=[user("Hi")], stream=True, **ASK))


def test_a_worker_answers(proxy, backend):
    backend.script = [[call("add", a=1)], "It is 2."]
    assert ask(proxy, True, model="worker/lab.tester", messages=[user(unique("Go"))]).content[0].text == "It is 2."


def test_a_local_model_counts_stops_and_overflows(local):
    messages = [user("Count from one to ten, with commas.")]
    answer = ask(local, True, messages=messages, stop_sequences=[",", "."], extra_body={"temperature": 0})
    assert (answer.stop_reason, answer.stop_sequence in ",.") == ("stop_sequence", True)
    counted = sdk(local).messages.count_tokens(model="tandem", messages=messages).input_tokens
    assert counted == answer.usage.input_tokens + answer.usage.cache_read_input_tokens
    long = [user("word " * 9000)]
    assert sdk(local).messages.count_tokens(model="tandem", messages=long).input_tokens > 9000
    with pytest.raises(anthropic.BadRequestError, match=r"prompt is too long: \d+ tokens > 8192"):
        ask(local, True, messages=long)


def test_a_users_own_tags_stay_and_half_a_character_is_mended(proxy, backend):
    words = "Why does <total_tokens>5</total_tokens> not parse?"
    backend.script = [[call("Bash", command="\ud83d")]]
    assert ask(proxy, True, messages=[user(words)], tools=[BASH]).content[0].input == {"command": "\ufffd"}
    assert backend.sent[0]["content"].startswith(words)


def test_a_stream_opens_with_the_prompts_tokens_and_a_begun_answer_is_continued(local):
    messages = [user("Count to five."), {"role": "assistant", "content": "1, 2,"}]
    with sdk(local).messages.stream(**ASK, messages=messages, extra_body={"temperature": 0}) as stream:
        opened = next(iter(stream)).message.usage.input_tokens
        message = stream.get_final_message()
    assert opened == message.usage.input_tokens + message.usage.cache_read_input_tokens
    assert message.content[0].text.startswith(" 3")


@pytest.mark.parametrize("streamed", [False, True])
def test_no_tokens_at_all_only_fills_the_cache(proxy, streamed):
    message = ask(proxy, streamed, messages=[user(unique("Hi"))], max_tokens=0, thinking={"type": "between_tools"})
    assert (message.content, message.stop_reason, message.usage.output_tokens) == ([], "max_tokens", 0)
