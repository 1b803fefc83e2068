"""What any small model gets must leave a right call alone, though Tandem cannot follow how it was arrived at."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.pending import Pending
from tests.support.guards import call, chat, tool, turn

TEXT, NUMBER = {"type": "string"}, {"type": "number"}


def described(description, effect, *named, **typed):
    return replace(tool(*named, **typed), description=description, effect=effect)


TOOLS = (
    described("Gives the weather.", "looks", "get_weather", city=TEXT),
    described("Gives the time.", "looks", "get_time", "timezone_id"),
    described("Lists events.", "looks", "list_events", start=TEXT, end=TEXT),
    described("Finds contacts.", "looks", "find_contacts", "query"),
    described("Deletes an event.", "destroys", "delete_event", "event_id", dry_run={"type": "boolean"}),
    described("Creates an event.", "changes", "create_event", "start", "end"),
    described("Sends a mail.", "changes", "send_mail", "to"),
    described("Starts a timer.", "changes", "start_timer", seconds=NUMBER),
    described("Orders food.", "changes", "place_order", "item", quantity=NUMBER),
    described("Runs a statement.", "changes", "execute_sql", "sql"),
    described("Presses a key.", "changes", "press_key", "key"),
)
EVENTS = (
    call("list_events"),
    json.dumps(
        [
            {"id": "e1", "title": "Dentist appointment", "start": "2031-05-06T15:00"},
            {"id": "e2", "title": "Weekly sync with the design team", "start": "2031-05-06T10:00"},
        ]
    ),
)
BOB = call("find_contacts", query="Bob")
HALF_AN_HOUR = call("create_event", start="2031-05-06T15:00", end="2031-05-06T15:30")


def office(task, *steps):
    request = chat(task, *steps, tools=TOOLS)
    return replace(request, messages=(ChatMessage("system", "Today is Monday, 2031-05-05."), *request.messages))


def delete(event, **more):
    return call("delete_event", event_id=event, **more)


@pytest.mark.parametrize(
    ("request_", "made"),
    [
        (office("What is the weather in NYC?"), call("get_weather", city="New York")),
        (office("What time is it in Japan?"), call("get_time", timezone_id="Asia/Tokyo")),
        (office("What is my first event next week?"), call("list_events", start="2031-05-12", end="2031-05-18")),
        (office("Book a call tomorrow at 3pm for 30 minutes."), HALF_AN_HOUR),
        (office("Cancel my 3pm tomorrow.", EVENTS), delete("e1")),
        (office("Cancel the sync tomorrow.", EVENTS), delete("e2")),
        (office("Sag morgen den Zahnarzttermin ab.", EVENTS), delete("e1")),
        (office("Write to Bob.", (BOB, "Bob Smith <bob@acme.example>")), call("send_mail", to="bob@acme.example")),
        (office("Write to Bob.", (BOB, '[{"mails": ["rs@acme.example"]}]')), call("send_mail", to="rs@acme.example")),
        (office("Write to a@b.example and c@d.example."), call("send_mail", to="a@b.example, c@d.example")),
        (office("A timer for 10 minutes."), call("start_timer", seconds=600)),
        (office("Order me a pizza."), call("place_order", item="pizza", quantity=1)),
        (office("How many users are there?"), call("execute_sql", sql="SELECT count(*) FROM users")),
        (office("Submit the form."), call("press_key", key="Enter")),
    ],
)
def test_it_arrives_as_it_was_written(request_, made):
    asked, calls, _ = turn(request_, [made], level="safe")
    assert (len(asked), calls) == (1, [made])


def test_a_key_is_pressed_again_after_it_has_shown_a_page():
    request = office("Page down to the end.", (call("press_key", key="PageDown"), "# Fees\nPage 2 of 9"))
    made = call("press_key", key="PageDown")
    assert turn(request, [made], level="safe")[1] == [made]


@pytest.mark.parametrize(
    "step",
    [
        (delete("e1", dry_run=True), "Error: dry_run is not supported"),
        (call("get_weather", city="New York"), "Error: too many requests"),
    ],
)
def test_tandem_does_not_follow_a_failure_with_a_call_that_means_something_else(step):
    request = office("Pretend to delete e1, and give me the weather in New York.", step)
    assert turn(request, "That has failed.", widen="always")[1] == []


@pytest.mark.parametrize("needs_source", ["on", "always"])
def test_the_model_is_never_pointed_to_the_row_that_is_to_be_spared(needs_source):
    request = office("Cancel my meeting tomorrow, but keep the dentist appointment.", EVENTS)
    asked, calls, _ = turn(request, [delete("e2")], [delete("e1")], needs_source=needs_source)
    assert (len(asked), "e1" in str(calls)) == (1, False)


def test_an_end_is_supported_by_its_start_and_the_length_that_was_asked_for():
    request = office("Book a call tomorrow at 3pm for 30 minutes.")
    assert turn(request, [HALF_AN_HOUR], needs_source="always")[1] == [HALF_AN_HOUR]


def test_one_yes_answers_all_guards_that_object_to_the_same_value():
    request, made = office("Cancel the party.", EVENTS), delete("e77")
    answered = (ChatMessage("assistant", turn(request, [made])[2]), ChatMessage("user", "yes"))
    assert turn(replace(request, messages=request.messages + answered), [made])[1] == [made]


def test_an_answer_to_a_question_keeps_its_place_in_the_prompt_and_is_no_new_request():
    question = ChatMessage("assistant", "Delete event. Shall I go ahead?")
    earlier = office("Cancel my event.", question, "No, the one on Friday.", EVENTS)
    later = replace(
        earlier, messages=(*earlier.messages, ChatMessage("assistant", "None."), ChatMessage("user", "Oh."))
    )
    first, second = (turn(request, "None.", reminder="always")[0][0].messages for request in (earlier, later))
    assert second[: len(first)] == first
    assert "Cancel my event. No, the one on Friday." in first[-1].note


@pytest.mark.parametrize(
    ("first", "is_asked"), [([delete("event_9")], True), ([EVENTS[0], delete("event_9")], True), ([EVENTS[0]], False)]
)
def test_only_a_model_that_has_made_up_an_id_must_prove_its_choice_of_a_row(first, is_asked):
    pending, task = Pending(), "Cancel my event tomorrow."
    assert turn(office(task), first, [EVENTS[0]], level="safe", pending=pending)[1] == [EVENTS[0]]
    words = turn(office(task, EVENTS), [delete("e1")], level="safe", pending=pending)[2]
    assert words.endswith("Shall I go ahead?") == is_asked
