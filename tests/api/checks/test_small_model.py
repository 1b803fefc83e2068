"""What any small model gets: arguments that are taken back, and clean words."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.events import Delta, ToolCallDelta
from tandem.actors.chat.request import ChatMessage, Sampling
from tests.support.guards import SHOP, call, chat, plain, tool, turn

TEXT = {"type": "string"}
KINDS = {"type": "array", "items": TEXT}
SWITCH = tool("HassTurnOff", name=TEXT, area=TEXT, floor=TEXT, domain=KINDS)
SWITCH = replace(SWITCH, description="Turns off a device.", effect="changes")
SEARCH = replace(tool("search_books", author=TEXT, shelf=TEXT), description="Searches the books.", effect="looks")
LEND = replace(tool("lend_book", "book_id"), effect="changes")
BOOKS = (call("search_books", author="Woolf"), json.dumps([{"book_id": "B1"}, {"book_id": "B2"}]))
NO_FLOOR = json.dumps({"error": "MatchFailedError", "error_text": "INVALID_FLOOR"})


def at_home(task, *steps):
    return chat(task, *steps, tools=(SWITCH,))


def in_the_library(task, *steps):
    return chat(task, *steps, tools=(SEARCH, LEND))


def written(*pieces):
    return tuple(map(Delta, pieces))


@pytest.mark.parametrize(("shelf", "is_kept"), [("Fiction", True), ("null", False)])
def test_a_filter_may_be_a_synonym_and_stays_unless_it_stands_for_nothing(shelf, is_kept):
    (made,) = turn(in_the_library("Which novels by Woolf?"), [call("search_books", author="Woolf", shelf=shelf)])[1]
    assert made.parsed_arguments() == {"author": "Woolf"} | ({"shelf": shelf} if is_kept else {})


def test_a_change_that_fails_over_such_an_argument_is_tried_without_it():
    failure = (call("HassTurnOff", name="Desk lamp", floor="1"), NO_FLOOR)
    asked, calls, _ = turn(at_home("Turn off the desk lamp.", failure), "Sorry.")
    assert (asked, plain(calls)) == ([], [("HassTurnOff", {"name": "Desk lamp"})])


@pytest.mark.parametrize(
    ("task", "arguments"),
    [
        ("Turn off the lights upstairs.", {"domain": ["light"], "floor": "2"}),
        ("Turn off the lamp in the attic.", {"name": "Lamp", "floor": "attic"}),
    ],
)
def test_it_is_not_where_that_would_widen_what_it_touches(task, arguments):
    assert turn(at_home(task, (call("HassTurnOff", **arguments), NO_FLOOR)), "Which floor?")[1] == []


def test_one_word_in_place_of_a_list_is_mended():
    (made,) = turn(at_home("Turn off the lamp."), [call("HassTurnOff", name="lamp", domain="light")])[1]
    assert made.parsed_arguments()["domain"] == ["light"]


def test_a_line_that_is_read_aloud_has_no_marks():
    words = turn(at_home("Turn off the lamp.", (call("HassTurnOff", name="lamp"), NO_FLOOR)), "I have turned it off.")[
        2
    ]
    assert words.endswith("This answer may be wrong. The last call of HassTurnOff failed.")
    assert not set(words) & set("[]`")


@pytest.mark.parametrize(
    "slip",
    [
        ' <tool_call>\n{"name',
        " Write to zorbo@example.com for more.",
        ' My request was: "Which books by Woolf are there?"',
        " There are two books by Woolf.",
    ],
)
def test_the_client_gets_no_markup_example_reminder_or_repeat(slip):
    request = in_the_library("Which books by Woolf are there?", BOOKS)
    assert turn(request, written(*f"There are two books by Woolf.{slip}"))[2].strip() == "There are two books by Woolf."


def test_code_and_what_the_user_has_written_are_left_alone():
    words = (
        "It opens a call.\n```\n<tool_call>\nprint(1234567890123456)\nprint(1234567890123456)\n```\nZorbo is a name."
    )
    assert turn(in_the_library("What are that tag and zorbo?", BOOKS), written(*words))[2] == words


def test_a_whole_call_after_a_sentence_is_a_call():
    text = 'I will look.\n{"name": "search_books", "arguments": {"author": "Woolf"}}'
    _, calls, words = turn(in_the_library("Find Woolf."), written(*text))
    assert (plain(calls), words.strip()) == ([("search_books", {"author": "Woolf"})], "I will look.")


def test_after_a_call_the_next_one_is_kept_and_the_words_are_not():
    first = Delta(tool_calls=(ToolCallDelta(0, '{"book_id": "B1"}', "c1", "lend_book"),))
    later = Delta('{"name": "lend_book", "arguments": {"book_id": "B2"}} Both are lent.')
    _, calls, words = turn(in_the_library("Lend me B1 and B2.", BOOKS), (first, later))
    assert (plain(calls), words) == ([("lend_book", {"book_id": one}) for one in ("B1", "B2")], "")


def test_a_model_that_runs_on_in_a_circle_is_stopped_and_its_claim_is_judged():
    endless = written("I have updated the record.", *["\n \n"] * 2_000)
    words = turn(in_the_library("Mark B1 as lent.", BOOKS), endless)[2]
    assert (len(words) < 1_500, words.endswith("[Tandem] Nothing has been changed.")) == (True, True)


@pytest.mark.parametrize("echo", ['{"name": "search_books", "arguments": {"author": "Woolf"}}', '{"ok": true}'])
def test_a_call_or_a_result_that_is_written_out_after_the_work_does_not_reach_the_client(echo):
    words = turn(in_the_library("Which books by Woolf?", BOOKS), f"B1 and B2.\n{echo}\nThat is all.", repair="off")[2]
    assert (words.startswith("B1 and B2."), set(words) & set("{}:")) == (True, set())


@pytest.mark.parametrize(("given", "used"), [(None, 0), (0.7, 0.7)])
def test_a_spoken_command_is_not_sampled_unless_the_request_says_so(given, used):
    command = replace(at_home("Turn off the lamp."), sampling=Sampling(temperature=given))
    spoken = (ChatMessage("system", "You are a voice assistant for Home Assistant."), *command.messages)
    assert turn(replace(command, messages=spoken), "Which?")[0][0].sampling.temperature == used
    assert turn(in_the_library("Which books?"), "None.")[0][0].sampling.temperature is None


def definition(name, quote):
    return json.dumps({"type": "function", "function": {"name": name, "description": "Does it."}}).replace('"', quote)


@pytest.mark.parametrize(("opening", "joint", "quote"), [("<tools>\n", "\n", "'"), ("<tools>[", ", ", '"')])
def test_a_model_that_copies_its_tools_is_stopped_and_asked_again(opening, joint, quote):
    copy = (Delta(opening), *(Delta(definition(one.name, quote) + joint) for one in SHOP))
    wanted, unwanted = call("find_orders", customer="Ana"), ToolCallDelta(0, "{}", "c1", "cancel_order")
    asked, calls, words = turn(chat("Show Ana's orders.", tools=SHOP), (*copy, Delta(tool_calls=(unwanted,))), [wanted])
    assert (len(asked), calls, words.strip()) == (2, [wanted], "")


def test_a_call_stands_that_follows_a_copy_of_its_own_tool():
    made = ToolCallDelta(0, '{"customer": "Ana"}', "c1", "find_orders")
    answer = (Delta(f"<tools>\n{definition('find_orders', chr(39))}\n</tools>"), Delta(tool_calls=(made,)))
    asked, calls, words = turn(chat("Show Ana's orders.", tools=SHOP), answer)
    assert (len(asked), plain(calls), words) == (1, [("find_orders", {"customer": "Ana"})], "")


@pytest.mark.parametrize(
    ("schema", "value", "is_kept"),
    [
        ({"description": "The shelf, or null for any."}, "null", False),
        ({"type": "string", "default": None}, "None", False),
        ({"description": "Give none for books without one."}, "none", True),
        ({"enum": ["null", "top"]}, "null", True),
    ],
)
def test_a_word_for_nothing_stays_only_where_the_tool_takes_that_very_text(schema, value, is_kept):
    search = replace(tool("search_books", "author", shelf=schema), effect="looks")
    (made,) = turn(chat("Woolf?", tools=(search,)), [call("search_books", author="Woolf", shelf=value)])[1]
    assert ("shelf" in made.parsed_arguments()) == is_kept


@pytest.mark.parametrize(
    ("second", "line"),
    [
        ("The kitchen light is on.", "\n\nNothing has been changed."),
        ("I could not turn it on.", ""),
        ("Which one?", ""),
    ],
)
def test_a_claim_that_the_model_only_puts_in_other_words_is_still_marked(second, line):
    words = turn(at_home("Turn on the kitchen light."), "I have turned on the kitchen light.", second)[2]
    assert words == second + line
