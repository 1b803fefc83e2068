"""Coaching on tools that mostly send, post and add, with a scripted model and the real decider."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.events import Delta, ToolCallDelta
from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.pending import Pending
from tests.support.guards import FILES, SHOP, call, chat, plain, review_of, tool, turn

TEXT = {"type": "string"}
LOOKS = (tool("list_rooms"), tool("list_chores"), tool("get_time"), tool("find_people", name=TEXT, team=TEXT))
CHANGES = (
    tool("post", "room", "text"),
    tool("add_chore", "chore"),
    tool("set_alarm", "time"),
    tool("book_hall", "date"),
    tool("send_mail", "to", "body"),
)
TOOLS = (*(replace(one, effect="looks") for one in LOOKS), *(replace(one, effect="changes") for one in CHANGES))
ROOMS = (call("list_rooms"), '["lobby", "greenfingers"]')
PEOPLE = [{"name": "Ana Ruiz", "mail": "ar@flats.example"}, {"name": "Ben Oke", "mail": "bo@flats.example"}]


def flats(task, *steps):
    request = chat(task, *steps, tools=TOOLS)
    return replace(request, messages=(ChatMessage("system", "Today is Monday, 2031-05-05."), *request.messages))


def post(room):
    return call("post", room=room, text="The hose is back.")


def test_a_coined_name_waits_for_one_look_at_its_list():
    task = "Tell the gardeners that the hose is back."
    assert plain(turn(flats(task), [post("garden_chat")], level="safe")[1]) == [("list_rooms", {})]
    made = post("greenfingers")
    assert turn(flats(task, ROOMS), [made], level="safe")[1] == [made]


@pytest.mark.parametrize(("level", "is_asked"), [("safe", True), ("on", False)])
def test_a_change_after_that_look_is_asked_about_if_the_model_is_unmeasured(level, is_asked):
    task, pending, made = "Tell the gardeners that the hose is back.", Pending(), post("greenfingers")
    turn(flats(task), [post("garden_chat")], level=level, pending=pending)
    _, calls, words = turn(flats(task, ROOMS), [made], level=level, pending=pending)
    assert (calls, words.endswith("Shall I go ahead?")) == ([] if is_asked else [made], is_asked)


@pytest.mark.parametrize(
    ("task", "made"),
    [
        ("Say in the lobby that the hose is back.", post("lobby")),
        ("Remind us to get milk.", call("add_chore", chore="Buy milk")),
        ("Wake me at seven.", call("set_alarm", time="7am")),
    ],
)
def test_the_users_own_name_a_new_title_and_what_no_list_holds_need_no_look(task, made):
    assert turn(flats(task), [made], level="safe")[1] == [made]


def test_the_model_is_told_of_a_year_that_nobody_has_named():
    wrong, right = (call("book_hall", date=f"{year}-05-24") for year in (2028, 2031))
    asked, calls, _ = turn(flats("Book the hall for 24 May."), [wrong], [right], level="safe")
    assert ("not named the year 2028" in asked[1].messages[-1].text, calls) == (True, [right])


@pytest.mark.parametrize("earlier", [ChatMessage("user", "It is for 2028."), ChatMessage("assistant", "In 2028.")])
def test_a_year_that_the_chat_holds_stands(earlier):
    made = call("book_hall", date="2028-05-24")
    assert turn(flats("When was the flood?", earlier, "Book the hall for 24 May."), [made])[1] == [made]


def test_such_a_year_is_asked_about_where_the_request_names_no_day():
    _, calls, words = turn(flats("Book the hall for the party.", ROOMS), [call("book_hall", date="2028-05-24")])
    assert (calls, words) == ([], "Book hall: date 24 May 2028. Shall I go ahead?")


@pytest.mark.parametrize(("receiver", "is_sent"), [("bo@flats.example", True), ("ar@flats.example", False)])
def test_a_receiver_must_not_come_from_a_row_that_the_request_speaks_against(receiver, is_sent):
    request = flats("Tell Ben that the hose is back.", (call("find_people"), json.dumps(PEOPLE)))
    assert bool(turn(request, [call("send_mail", to=receiver, body="It is back.")], level="safe")[1]) == is_sent


def test_somebody_whom_a_message_is_about_is_not_taken_for_its_receiver():
    request = flats("Tell my mum that Ben is coming.", (call("find_people"), json.dumps(PEOPLE)))
    made = call("send_mail", to="ar@flats.example", body="Ben is coming.")
    assert turn(request, [made], level="safe")[1] == [made]


@pytest.mark.parametrize(
    ("task", "filters", "result"),
    [
        ("Write to Ana Ruiz.", {"name": "Ana Ruiz"}, "[]"),
        ("Find the people called Zed.", {"name": "name = 'Zed' AND active"}, "[]"),
        ("Write to Ben on floor 3.", {"name": "Ben", "floor": 3}, "[]"),
        ("Write to Ben of the board.", {"name": "Ben", "tags": ["board"]}, "[]"),
        ("Has Ben moved in this month?", {"name": "Ben", "since": "2031-05-01"}, "[]"),
        ("Write to Ben.", {"name": "Ben", "team": "sales"}, '{"mail": "bo@flats.example", "warnings": []}'),
    ],
)
def test_a_search_keeps_what_was_meant(task, filters, result):
    assert turn(flats(task, (call("find_people", **filters), result)), "There is none.")[1] == []


def test_an_empty_search_is_widened():
    request = flats("Write to Ben.", (call("find_people", name="Ben", team="sales"), "[]"))
    assert plain(turn(request, "There is no Ben.")[1]) == [("find_people", {"name": "Ben"})]


def test_an_address_that_was_looked_up_after_a_guess_goes_through():
    pending, task, look = Pending(), "Tell the caretaker that the hose is back.", call("find_people")
    guess, made = (call("send_mail", to=to, body="It is back.") for to in ("me@example.com", "bo@flats.example"))
    assert turn(flats(task), [guess], [look], pending=pending)[1] == [look]
    assert turn(flats(task, (look, json.dumps(PEOPLE))), [made], pending=pending)[1] == [made]


@pytest.mark.parametrize(
    ("tools", "level", "has_a_grammar"),
    [(TOOLS, "safe", False), (TOOLS, "off", True), (SHOP, "safe", True), (FILES, "safe", True)],
)
def test_a_small_model_gets_a_grammar_only_where_its_changes_are_checked_closely(tools, level, has_a_grammar):
    assert turn(chat("Hello.", tools=tools), "Hello.", level=level)[0][0].constrain_calls == has_a_grammar


@pytest.mark.parametrize(("switch", "arrives"), [("on", {"name": "none"}), ("always", {})])
def test_a_coding_agents_other_tools_are_coached_only_on_request(switch, arrives):
    request = chat("Show the people.", tools=(*FILES, *TOOLS))
    calls = turn(request, [call("find_people", name="none")], level="safe", take_back=switch)[1]
    assert plain(calls) == [("find_people", arrives)]


def test_a_change_that_is_only_written_out_after_a_call_is_not_made():
    written = json.dumps({"name": "add_chore", "arguments": {"chore": "Buy milk"}})
    answer = (Delta(tool_calls=(ToolCallDelta(0, "{}", "c1", "list_chores"),)), Delta(f"\n[]\nThen: {written}"))
    assert plain(turn(flats("Is milk on the list? If not, add it."), answer)[1]) == [("list_chores", {})]


@pytest.mark.parametrize(("level", "is_due"), [("on", True), ("safe", False)])
def test_only_a_measured_model_has_a_failed_change_tried_again(level, is_due):
    checks = review_of(chat("Hello.", tools=SHOP), is_coached=True, level=level).checks
    assert ("take_back" in [check.name for check in checks]) == is_due
