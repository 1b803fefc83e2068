"""Whole coached turns, with a scripted model and the real decider."""

import asyncio
import json
import subprocess
from dataclasses import replace

import pytest

from tandem.actors.chat.dialects.base import Call
from tandem.actors.chat.dialects.hermes import Hermes
from tandem.actors.chat.events import Delta, Finished, ToolCallDelta, joined_calls
from tandem.actors.chat.grammars import block_grammar
from tandem.actors.chat.request import ChatMessage, ToolCall
from tandem.actors.chat.text_constraint import TextConstraint
from tandem.api.checks.turn import CheckedTurn
from tests.support.guards import FILES, call, chat, review_of, tool

TEXT = {"type": "string"}
FIND = replace(tool("find_plants", name=TEXT, bed_id=TEXT), effect="looks", description="Up to 2 plants.")
PEOPLE = replace(tool("find_email_address", "name"), effect="looks")
WATER = replace(tool("water_plant", "plant_id"), effect="changes")
MAIL = replace(tool("send_note", "to", "body"), effect="changes")
GARDEN = (FIND, PEOPLE, WATER, MAIL)


def turn(request, *answers, **modes):
    """The requests to the model, whose last answer repeats; the calls that are delivered; and the words."""
    asked = []

    async def model(sent):
        answer = answers[min(len(asked), len(answers) - 1)]
        asked.append(sent)
        words, calls = (answer, ()) if isinstance(answer, str) else ("", answer)
        pieces = tuple(ToolCallDelta(n, one.arguments, one.id, one.name) for n, one in enumerate(calls))
        yield [Delta(words, tool_calls=pieces), Finished("stop", None)]

    async def events():
        guarded = CheckedTurn(review_of(request, is_coached=True, **modes), model, print, is_steered=True)
        return [event async for batch in guarded.events() for event in batch if isinstance(event, Delta)]

    deltas = asyncio.run(events())
    calls = [ToolCall(one.id, one.name, one.arguments) for one in joined_calls(deltas)]
    return asked, calls, "".join(delta.content for delta in deltas)


def plain(calls):
    return [(one.name, one.parsed_arguments()) for one in calls]


def surveyed(folder, task, files):
    """The chat after Tandem's own looks, which really run."""
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    request = chat(task)
    while not (outcome := turn(request, "Shall I?"))[0]:
        results = []
        for made in outcome[1]:
            match made.parsed_arguments():
                case {"command": command}:
                    text = subprocess.run(
                        ["sh", "-c", command], cwd=folder, capture_output=True, text=True, check=True
                    ).stdout
                case {"path": path}:
                    text = (folder / path).read_text()
            results.append(ChatMessage("tool", text, tool_call_id=made.id))
        request = replace(
            request, messages=(*request.messages, ChatMessage("assistant", "", tuple(outcome[1])), *results)
        )
    return request


def test_a_small_project_stands_before_the_request_without_what_may_be_secret(tmp_path):
    files = {"src/größe 1.py": "SIZE = 1", ".env": "KEY=k1", "secrets.yml": "k2", "node_modules/a.js": "k3"}
    (sent,), _, _ = turn(surveyed(tmp_path, "Use size 2.", files), "Shall I?")
    assert sent.messages[-1].text == (
        "The project's files: secrets.yml, src/größe 1.py\n\nsrc/größe 1.py holds:\n```\nSIZE = 1\n```\n\nUse size 2."
    )


def test_of_a_large_project_only_a_file_that_is_named_is_read(tmp_path):
    files = {"big.txt": "x" * 5_000, "a.txt": "apple", "b.txt": "berry"}
    text = turn(surveyed(tmp_path, "Sort a.txt.", files), "Shall I?")[0][0].messages[-1].text
    assert ("apple" in text, "berry" in text, "big.txt" in text) == (True, False, True)


def test_after_the_survey_the_prompt_only_grows(tmp_path):
    request = surveyed(tmp_path, "Use size 2.", {"a.py": "SIZE = 1"})
    made = call("edit", path="a.py", old="SIZE = 1", new="SIZE = 2")
    more = (ChatMessage("assistant", "", (made,)), ChatMessage("tool", "Edited", tool_call_id=made.id))
    first = turn(request, "Shall I?")[0][0]
    second = turn(replace(request, messages=request.messages + more), "Done.")[0][0]
    assert second.messages[:-2] == first.messages
    assert "Use size 2." in second.messages[-1].note


@pytest.mark.parametrize(
    ("request_", "modes"),
    [
        (chat("Do not run any commands."), {}),
        (chat("Use size 2.", tool_choice="required"), {}),
        (chat("Use size 2.", response_schema={"type": "object"}), {}),
        (chat("Use size 2."), {"survey": "shadow"}),
    ],
)
def test_there_is_no_survey_against_the_user_the_client_or_the_owner(request_, modes):
    asked, calls, _ = turn(request_, "Which one?", **modes)
    assert (len(asked), calls) == (1, [])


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
    ("task", "steps"), [("Water P7.", ()), ("Water it.", ((call("find_plants"), '[{"id": "P7"}]'),))]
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


def test_an_empty_search_is_widened_but_never_to_everything():
    steps = [(call("find_plants", name="tall fern"), "[]")]
    asked, calls, _ = turn(chat("Water the tall fern.", *steps, tools=GARDEN), "None is there.")
    assert (asked, plain(calls)) == ([], [("find_plants", {"name": "tall"})])
    steps.append((calls[0], "[]"))
    assert turn(chat("Water the tall fern.", *steps, tools=GARDEN), "None is there.")[1:] == ([], "None is there.")


@pytest.mark.parametrize(("count", "is_hinted"), [(2, True), (3, False)])
def test_a_list_that_is_as_long_as_its_tools_limit_is_said_to_be_cut(count, is_hinted):
    request = chat("Which need water?", (call("find_plants", name="a"), json.dumps([{}] * count)), tools=GARDEN)
    assert ("search with bed_id" in turn(request, "None.")[0][0].messages[-1].note) == is_hinted


@pytest.mark.parametrize(
    ("task", "names", "requests"),
    [
        ("Water the oldest fern.", ["Fern", "Fern"], 2),
        ("Water the fern.", ["Fern", "Ivy"], 1),
        ("Water it.", ["Fern"], 1),
    ],
)
def test_a_change_to_a_row_of_a_cut_list_is_questioned_once_unless_the_request_names_that_row(task, names, requests):
    rows = [{"plant_id": f"p{number}", "name": name} for number, name in enumerate(names)]
    request = chat(task, (call("find_plants", name="e"), json.dumps(rows)), tools=GARDEN)
    asked, calls, _ = turn(request, [call("water_plant", plant_id="p0")])
    assert (len(asked), len(calls)) == (requests, 1)


@pytest.mark.parametrize(
    ("task", "requests"), [("Book a table.", 2), ("Book a table in Oslo.", 1), ("Забронируй столик в Осло.", 1)]
)
def test_a_value_that_the_user_left_open_is_pointed_out_but_a_translation_is_not(task, requests):
    asked, calls, _ = turn(chat(task, tools=(tool("book_table", "city"),)), [call("book_table", city="Oslo")])
    assert (len(asked), len(calls)) == (requests, 1)


@pytest.mark.parametrize(
    ("result", "delivered"), [({"plant_id": "p1", "is_wet": True}, 0), ({"error": "No tap."}, 0), ({"litres": 1}, 1)]
)
def test_an_endless_change_is_withheld_if_it_fails_or_is_in_effect(result, delivered):
    again = call("water_plant", plant_id="p1")
    request = chat("Water p1.", *[(again, json.dumps(result))] * 3, tools=GARDEN)
    assert len(turn(request, [again])[1]) == delivered


@pytest.mark.parametrize(("effect", "requests"), [("looks", 2), ("changes", 1)])
def test_a_cut_list_is_known_without_spaces_between_words_and_only_a_look_is_named(effect, requests):
    tools = (replace(FIND, description="最多返回2株植物。", effect=effect), WATER)
    rows = json.dumps([{"plant_id": "p0"}, {"plant_id": "p1"}])
    request = chat("给最老的植物浇水。", (call("find_plants", name="e"), rows), tools=tools)
    assert len(turn(request, [call("water_plant", plant_id="p0")])[0]) == requests


def test_a_loop_is_held_to_words_unless_something_new_was_tried():
    failing = (call("bash", command="make"), "Command exited with code 2")
    again = [call("bash", command="make")]
    assert turn(chat("Build it.", failing, failing), again, "It fails.")[0][1].words_only
    mended = (call("write", path="Makefile", content="all:"), "ok")
    assert len(turn(chat("Build it.", failing, failing, mended), again)[0]) == 1


def test_a_change_that_has_just_worked_is_questioned_once_and_then_believed():
    made = call("water_plant", plant_id="P7")
    asked, calls, _ = turn(chat("Water P7 twice.", (made, "ok"), tools=GARDEN), [made])
    assert (len(asked), asked[1].words_only, calls) == (2, False, [made])


@pytest.mark.parametrize(("words", "requests"), [("Open a.py and set it to 2.", 2), ("Which size do you mean?", 1)])
def test_talk_in_place_of_an_ordered_change_is_asked_again_once_but_a_question_stands(tmp_path, words, requests):
    asked, _, said = turn(surveyed(tmp_path, "Change the size to 2.", {"a.py": "SIZE = 1"}), words)
    assert (len(asked), said, asked[-1].tool_choice) == (requests, words, "auto")


@pytest.mark.parametrize(
    ("task", "date", "requests"),
    [
        ("Book a table for dinner.", "unknown", 1),
        ("Book a table for 3 March.", "3 March", 2),
        ("Reserviere mir bitte einen Tisch.", "offen", 1),
        ("Reserviere mir bitte einen Tisch für den 3. März.", "3. März", 2),
        ("夕食の席を予約してください。", "未定", 1),
    ],
)
def test_after_a_failure_a_value_is_urged_only_if_the_user_has_given_it(task, date, requests):
    failure = (call("book_table", date=date), "Error: date must be YYYY-MM-DD")
    asked, _, _ = turn(chat(task, failure, tools=(tool("book_table", "date"),)), "I need the day of your visit.")
    assert len(asked) == requests


def test_a_model_whose_call_was_stopped_is_not_urged_on(tmp_path):
    request = surveyed(tmp_path, "Change the size to 2.", {"a.py": "def size():\n    return 1"})
    erasing = [call("write", path="a.py", content="def other():\n    return 2")]
    asked, _, said = turn(request, erasing, "Open a.py and set it to 2.")
    assert (len(asked), said) == (2, "Open a.py and set it to 2.")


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


def test_the_survey_keeps_a_files_first_column_and_reads_nothing_that_the_rules_name(tmp_path):
    request = surveyed(tmp_path, "Add plum.", {"f.tsv": "1\tapple\n2\tpear", "api_keys.txt": "k1"})
    shown = turn(request, "Shall I?")[0][0].messages[-1].text
    assert ("1\tapple" in shown, "k1" in shown) == (True, False)
    ruled = replace(request, messages=(ChatMessage("system", "Lies f.tsv nie."), *request.messages[:3]))
    assert turn(ruled, "Shall I?")[1] == []


def test_a_denied_look_stays_in_the_prompt_and_the_request_is_not_urged_after_it():
    (listing,) = turn(chat("Clean up."), "Shall I?")[1]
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
    asked, calls, _ = turn(chat(task, *steps, tools=(*GARDEN, BY_CALENDAR)), [made])
    assert (len(asked), calls) == (1, [made])


def test_a_wider_search_keeps_what_the_user_has_named():
    request = chat("Water the fern.", (call("find_plants", name="fern", limit=10), "[]"), tools=GARDEN)
    assert plain(turn(request, "None.")[1]) == [("find_plants", {"name": "fern"})]


def test_a_call_that_works_may_be_repeated_as_often_as_the_model_insists():
    made = call("water_plant", plant_id="P7")
    asked, calls, _ = turn(chat("Water P7 five times.", *[(made, "ok")] * 3, tools=GARDEN), [made])
    assert (asked[-1].words_only, calls) == (False, [made])


def test_a_second_read_that_the_client_skips_is_not_the_files_text():
    reads = [(call("read", path="a.ini"), text) for text in ("port = 80", "File unchanged since last read.")]
    (sent, *_), _, _ = turn(chat("Use port 81.", *reads), "Shall I?")
    assert ("port = 80" in repr(sent.grammar_tools), "unchanged" in repr(sent.grammar_tools)) == (True, False)


def test_words_are_not_traded_for_an_empty_retry(tmp_path):
    request = surveyed(tmp_path, "Change the size to 2.", {"a.py": "SIZE = 2"})
    assert turn(request, "It is 2 already.", "")[2] == "It is 2 already."
