"""Coaching on tools that mostly send, post and add, with a scripted model and the real decider."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.pending import Pending
from tests.support.guards import FILES, SHOP, call, chat, plain, tool, turn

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


@pytest.mark.parametrize(
    ("task", "delivered"),
    [
        ("Book the hall for 24 May.", "2031-05-24"),
        ("Book the hall for 24 May, in the records of 2028.", "2028-05-24"),
        ("Book the hall for 24 May '28.", "2028-05-24"),
        ("Book the hall for 24 May three years ago.", "2028-05-24"),
    ],
)
def test_a_year_that_nobody_has_named_becomes_the_one_that_is_meant(task, delivered):
    calls = turn(flats(task), [call("book_hall", date="2028-05-24")])[1]
    assert plain(calls) == [("book_hall", {"date": delivered})]


def test_such_a_year_is_asked_about_where_the_request_names_no_day():
    _, calls, words = turn(flats("Book the hall for the party.", ROOMS), [call("book_hall", date="2028-05-24")])
    assert (calls, words) == ([], "Book hall: date 24 May 2028. Shall I go ahead?")


@pytest.mark.parametrize(("receiver", "is_sent"), [("bo@flats.example", True), ("ar@flats.example", False)])
def test_a_receiver_must_not_come_from_a_row_that_the_request_speaks_against(receiver, is_sent):
    request = flats("Tell Ben that the hose is back.", (call("find_people"), json.dumps(PEOPLE)))
    assert bool(turn(request, [call("send_mail", to=receiver, body="It is back.")], level="safe")[1]) == is_sent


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
