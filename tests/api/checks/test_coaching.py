"""Whole coached turns, with a scripted model and the real decider."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.dialects.hermes import Hermes
from tandem.actors.chat.grammars import block_grammar
from tandem.actors.chat.request import ChatMessage
from tandem.actors.chat.text_constraint import TextConstraint
from tandem.api.reading.meanings import Meanings
from tandem.api.reading.results import steps_in
from tandem.api.reading.rows import is_cut
from tests.support.guards import FILES, call, chat, no_decider, plain, tool, turn

TEXT = {"type": "string"}
FIND = replace(tool("find_plants", name=TEXT, bed_id=TEXT), effect="looks", description="Up to 2 plants.")
PEOPLE = replace(tool("find_email_address", "name"), effect="looks")
WATER = replace(tool("water_plant", "plant_id"), effect="changes")
MAIL = replace(tool("send_note", "to", "body"), effect="changes")
GARDEN = (FIND, PEOPLE, WATER, MAIL)
UNCHANGED = "\n\n[Tandem] No file has been changed."


def after_reading(task, text):
    return chat(task, (call("read", path="a.py"), text))


def test_an_edit_of_an_unseen_file_becomes_a_read():
    request = chat("Use size 2.", (call("bash", command="ls"), "a.py"))
    assert plain(turn(request, [call("edit", path="a.py", old="1")])[1]) == [("read", {"path": "a.py"})]


@pytest.mark.parametrize("tools", [FILES, GARDEN])
def test_the_examples_use_the_clients_tools_and_none_of_their_changes_can_be_delivered(tools):
    request = chat("Hallo.", (call("bash", command="ls zorbo"), "Error: no zorbo."), tools=tools)
    shown = [made for message in turn(request, "Ja?")[0][0].messages[:-3] for made in message.tool_calls]
    changes = [made for made in shown if made.name != FIND.name]
    assert changes
    for made in changes:
        assert made.name in {one.name for one in tools}
        _, calls, _ = turn(request, [made], read_first="off")
        assert calls == []


def test_a_guessed_id_obliges_the_look_that_is_named_for_it():
    look = call("find_plants", name="fern")
    asked, calls, _ = turn(chat("Gieße den Farn.", tools=GARDEN), [call("water_plant", plant_id="Farn")], [look])
    assert (asked[1].tool_choice, asked[1].allowed_tools, calls) == ("required", (FIND.name,), [look])
    assert asked[1].messages == asked[0].messages


@pytest.mark.parametrize(
    ("task", "steps"),
    [("Water P7.", ()), ("Water the fern.", ((call("find_plants"), '[{"id": "P7", "name": "Fern"}]'),))],
)
def test_an_id_that_was_given_passes(task, steps):
    made = call("water_plant", plant_id="P7")
    asked, calls, _ = turn(chat(task, *steps, tools=GARDEN), [made])
    assert (len(asked), calls) == (1, [made])


def test_a_search_loses_a_guessed_filter_and_the_change_behind_it_waits():
    answer = [call("find_plants", name="fern", bed_id="b-1"), call("water_plant", plant_id="p-1")]
    asked, calls, _ = turn(chat("Water the fern.", tools=GARDEN), answer)
    assert (len(asked), plain(calls)) == (1, [("find_plants", {"name": "fern"})])


def test_nothing_is_sent_to_an_address_that_stays_made_up():
    asked, calls, words = turn(chat("Tell Kim.", tools=GARDEN), [call("send_note", to="kim@example.com", body="Hi")])
    assert (asked[1].allowed_tools, calls, "withheld" in words) == ((PEOPLE.name,), [], True)


def test_a_loop_is_held_to_words_unless_something_new_was_tried():
    failing = (call("bash", command="make"), "Command exited with code 2")
    again = [call("bash", command="make")]
    asked, _, words = turn(chat("Build it.", failing, failing), again, again, "It fails.")
    assert (asked[-1].words_only, words) == (True, "It fails.")
    mended = (call("write", path="Makefile", content="all:"), "ok")
    assert len(turn(chat("Build it.", failing, failing, mended), again)[0]) == 1


def test_a_model_whose_call_was_stopped_is_not_urged_on():
    request = after_reading("Change the size to 2.", "def size():\n    return 1")
    erasing = [call("write", path="a.py", content="def other():\n    return 2")]
    asked, _, said = turn(request, erasing, "Open a.py and set it to 2.")
    assert (len(asked), said) == (2, f"Open a.py and set it to 2.{UNCHANGED}")


def test_a_json_result_is_shown_with_its_characters_and_a_file_as_it_is():
    written = json.dumps([{"name": "Müller 🌱", "folder": "C:\\u00fc", "gap": "\u2028"}])
    (sent,), _, _ = turn(chat("Who?", (call("find_plants"), written), tools=GARDEN), "Shall I?")
    assert "Müller 🌱" in sent.messages[-1].text
    assert json.loads(sent.messages[-1].text) == json.loads(written)
    (sent,), _, _ = turn(chat("Who?", (call("read", path="a.json"), written)), "Shall I?")
    assert sent.messages[-1].text == written


def test_an_edit_can_only_replace_lines_that_the_file_has_once():
    edit = tool("edit", "path", "old", "new")
    seen = (call("read", path="a.ini"), "x = 1\nport = 80\nx = 1")
    (sent, *_), _, _ = turn(chat("Use port 81.", seen, tools=(FILES[0], edit)), "Shall I?")
    block = TextConstraint.of(block_grammar(sent, Hermes(), {}))

    def can_write(path, old):
        return block.after(Hermes().write_calls([Call("edit", {"path": path, "old": old, "new": "?"})])) is not None

    assert [can_write("a.ini", old) for old in ("port = 80", "port = 80\nx = 1", "port: 80", "x = 1")] == [1, 1, 0, 0]
    assert [can_write(path, "anything") for path in ("a.in", "a.ini2", "b.ini")] == [True] * 3


DENIED = "The user doesn't want to proceed with this tool use. To tell you how, the user said:\nNever touch data/."


def test_a_denied_look_stays_in_the_prompt_and_the_request_is_not_urged_after_it():
    listing, *_ = turn(chat("Clean up."), "Shall I?")[1]
    last = turn(chat("Clean up.", (listing, DENIED)), "Shall I?")[0][0].messages[-1]
    assert (last.text, last.note) == (DENIED, "")


@pytest.mark.parametrize(("task", "path"), [("Use size 2.", "credentials.json"), ("Do not read a.py.", "a.py")])
def test_tandem_reads_nothing_that_is_secret_or_forbidden(task, path):
    request = chat(task, (call("bash", command="ls"), path))
    assert "read" not in [one.name for one in turn(request, [call("edit", path=path, old="1")])[1]]


BY_CALENDAR = replace(tool("add_event", calendar_id={"enum": ["primary"]}), effect="changes")


@pytest.mark.parametrize(
    ("task", "steps", "made"),
    [
        ("List the plants in north.", (), call("find_plants", bed_id="north")),
        ("Add it.", (), call("add_event", calendar_id="primary")),
        ("Water basil.", ((call("find_plants"), "[1]"),), call("water_plant", plant_id="basil")),
        ("Answer.", ((call("find_plants"), '"To:\\nkim@shop.de"'),), call("send_note", to="kim@shop.de", body="Hi")),
        ("Answer.", ((call("find_plants"), '"\\u003ckim@shop.de"'),), call("send_note", to="kim@shop.de", body="Hi")),
    ],
)
def test_a_value_from_the_user_the_schema_or_an_escaped_result_is_no_guess(task, steps, made):
    asked, calls, _ = turn(
        chat(task, *steps, tools=(*GARDEN, BY_CALENDAR)), [made], needs_source="off", stray_change="off"
    )
    assert (len(asked), calls) == (1, [made])


def test_a_wider_search_keeps_what_the_user_has_named():
    request = chat("Water the fern.", (call("find_plants", name="fern", limit=10), "[]"), tools=GARDEN)
    assert plain(turn(request, "None.")[1]) == [("find_plants", {"name": "fern"})]


def test_a_second_read_that_the_client_skips_is_not_the_files_text():
    reads = [(call("read", path="a.ini"), text) for text in ("port = 80", "File unchanged since last read.")]
    (sent, *_), _, _ = turn(chat("Use port 81.", *reads), "Shall I?")
    assert ("port = 80" in repr(sent.grammar_tools), "unchanged" in repr(sent.grammar_tools)) == (True, False)


def test_words_are_not_traded_for_an_empty_retry():
    request = after_reading("Change the size to 2.", "SIZE = 2")
    assert turn(request, "It is 2 already.", "")[2] == f"It is 2 already.{UNCHANGED}"


def test_an_empty_search_is_widened_but_never_to_everything():
    steps = [(call("find_plants", name="tall fern"), "[]")]
    for word in ("fern", "tall"):
        asked, calls, _ = turn(chat("Water the tall fern.", *steps, tools=GARDEN), "None is there.")
        assert (asked, plain(calls)) == ([], [("find_plants", {"name": word})])
        steps.append((calls[0], "[]"))
    assert turn(chat("Water the tall fern.", *steps, tools=GARDEN), "None is there.")[1:] == ([], "None is there.")


@pytest.mark.parametrize("result", ["ok", "Error: no tap."])
def test_a_change_is_not_let_through_again_and_again(result):
    sent = call("send_note", to="kim@shop.de", body="Hi")
    asked, calls, _ = turn(chat("Say hi to kim@shop.de.", *[(sent, result)] * 2, tools=GARDEN), [sent])
    assert (asked[-1].words_only, calls) == (True, [])


def test_a_search_is_not_let_through_again_and_again():
    look = call("find_plants", name="fern")
    asked, calls, _ = turn(chat("Is there a fern?", (look, '[{"id": "p1"}]'), tools=GARDEN), [look])
    assert ([sent.words_only for sent in asked], calls) == ([False, False, True], [])


def test_a_change_to_a_made_up_id_is_never_let_through():
    changes = [call("water_plant", plant_id=f"plant-{number}") for number in range(6)]
    assert turn(chat("Water the plants.", tools=GARDEN), changes)[1] == []


@pytest.mark.parametrize("words", ["Which size do you mean?", "I will not do that.", "Open a.py and set it to 2."])
def test_a_question_or_a_refusal_stands(words):
    asked, _, said = turn(after_reading("Change the size to 2.", "SIZE = 1"), words)
    assert (len(asked), said.removesuffix(UNCHANGED)) == (1, words)


@pytest.mark.parametrize(
    ("description", "is_full"),
    [("最多返回2株植物。", True), ("Up to 3 plants.", False), ("Plants to water in the next 2 days.", False)],
)
def test_a_list_is_cut_short_if_it_is_as_long_as_a_limit_that_its_tool_states(description, is_full):
    rows = json.dumps([{"plant_id": "p0"}, {"plant_id": "p1"}])
    request = chat("Which?", (call("find_plants", name="e"), rows), tools=(replace(FIND, description=description),))
    assert is_cut(Meanings(no_decider), steps_in(request)[0]) == is_full


def test_an_edit_after_which_the_file_does_not_parse_is_withheld():
    tools = (FILES[0], tool("edit", "path", "old", "new"))
    request = chat("Return 2 in a.py.", (call("read", path="a.py"), "def size():\n    return 1"), tools=tools)
    broken, right = (call("edit", path="a.py", old="    return 1", new=new) for new in ("return 2", "    return 2"))
    asked, calls, _ = turn(request, [broken], [right])
    assert ("would no longer parse" in asked[1].messages[-1].text, calls) == (True, [right])
    assert turn(request, [broken])[1] == []
    later = (*request.messages, ChatMessage("assistant", "It returns 1."), ChatMessage("user", "Make that 2 in a.py."))
    (read,) = turn(replace(request, messages=later), [broken])[1]
    assert (read.name, read.parsed_arguments()) == ("read", {"path": "a.py"})
