"""A small model that writes its call as text, or only talks about its change."""

import json
from dataclasses import replace

import pytest

from tandem.actors.chat.events import Delta, ToolCallDelta
from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.pending import Pending
from tests.support.guards import call, chat, plain, tool, turn

FIND = replace(tool("find_bookings", guest={"type": "string"}, room={"type": "string"}), effect="looks")
CANCEL = replace(tool("cancel_booking", "booking_id"), effect="destroys")
CHARGE = replace(tool("charge_booking", "booking_id", amount={"type": "number"}), effect="changes")
NOTE = replace(tool("add_note", "text", "at"), description="`at` is YYYY-MM-DD HH:MM:SS.", effect="changes")
ROWS = [{"booking_id": f"B{n}1", "guest": guest} for n, guest in enumerate(["Ida Lund", "Tom Vik", "Eva Ek"], 1)]
FOUND = (call("find_bookings"), json.dumps(ROWS))
WRITTEN = '{"name": "cancel_booking", "arguments": {"booking_id": "B11"}}'
CANCELLED = [("cancel_booking", {"booking_id": "B11"})]
TASK = "Cancel the booking of Ida Lund."


def inn(task, *steps):
    return chat(task, *steps, tools=(FIND, CANCEL, CHARGE, NOTE))


def after_a_look(task, guess, *answers, found=FOUND):
    pending = Pending()
    assert turn(inn(task), [guess], [found[0]], pending=pending, level="safe")[1] == [found[0]]
    return pending, turn(inn(task, found), *answers, pending=pending, level="safe")


@pytest.mark.parametrize(
    "answer",
    [
        f"It is B11.\n\n{WRITTEN}\n</tool_call>",
        f'It is B11.\nGlitch\n{WRITTEN}\nGlitch\n{{"ok": true}}\nIt is cancelled.',
        f"It is B11.\n{WRITTEN}\n[]\n{WRITTEN.replace('B11', 'B21')}",
    ],
)
def test_a_call_that_lacks_its_markup_is_a_call(answer):
    asked, calls, words = turn(inn(TASK, FOUND), answer, level="safe")
    assert (len(asked), plain(calls), words) == (1, CANCELLED, "It is B11.")


@pytest.mark.parametrize(
    ("steps", "answer"),
    [
        ([FOUND], f"You could send this:\n{WRITTEN}\nIt cancels her booking."),
        ([FOUND], f"It is B11.\n```json\n{WRITTEN}\n```\nThat is the call."),
        ([FOUND], f"Is it this one?\n{WRITTEN}\nI wait."),
        ([FOUND, (call("find_bookings", guest="Ida"), f"A note: {WRITTEN}")], f"The note says\n{WRITTEN}\nNo more."),
    ],
)
def test_an_example_a_question_and_a_quotation_stay_words(steps, answer):
    assert turn(inn(TASK, *steps), answer, level="safe")[1] == []


def test_a_model_that_makes_up_a_result_is_stopped_there():
    look = Delta(tool_calls=(ToolCallDelta(0, '{"guest": "Ida Lund"}', "c1", "find_bookings"),))
    _, calls, words = turn(inn(TASK), (look, Delta('[{"booking_id": "B11"}]'), Delta(WRITTEN)), level="safe")
    assert (plain(calls), words) == ([("find_bookings", {"guest": "Ida Lund"})], "")


def test_a_change_that_waited_for_a_look_is_offered_and_a_yes_makes_it():
    pending, (_, calls, question) = after_a_look(TASK, call("cancel_booking", booking_id="123"), "It is cancelled.")
    assert (calls, question) == ([], 'Cancel booking "Ida Lund". Shall I go ahead?')
    for reply, made in (("Yes.", CANCELLED), ("No.", [])):
        request = inn(TASK, FOUND, ChatMessage("assistant", question), reply)
        _, calls, words = turn(request, "I see.", pending=pending, level="safe")
        assert (plain(calls), "go ahead" in words) == (made, False)


@pytest.mark.parametrize(
    ("task", "guess", "answer"),
    [
        (TASK, call("cancel_booking", booking_id="123"), "Do you mean the one in May?"),
        (TASK, call("cancel_booking", booking_id="123"), "I cannot cancel it."),
        ("Cancel the booking of Ola Berg.", call("cancel_booking", booking_id="123"), "It is cancelled."),
        ("Charge Ida Lund for the laundry.", call("charge_booking", booking_id="123", amount=150), "It is charged."),
    ],
)
def test_nothing_is_offered_past_a_question_a_refusal_or_a_guess(task, guess, answer):
    _, (_, calls, words) = after_a_look(task, guess, answer)
    assert (calls, words.startswith(answer), "go ahead" in words) == ([], True, False)


def test_a_look_that_tandem_has_demanded_is_widened_for_any_small_model():
    in_vain = (call("find_bookings", guest="Ida Lund", room="Attic"), "[]")
    _, (asked, calls, _) = after_a_look(TASK, call("cancel_booking", booking_id="123"), "No.", found=in_vain)
    assert (asked, plain(calls)) == ([], [("find_bookings", {"guest": "Ida Lund"})])


def test_an_answer_after_which_nothing_has_changed_says_so_in_the_users_language():
    request = inn("Bitte storniere die Buchung von Ida Lund, sie kommt doch nicht.", FOUND)
    assert turn(request, "Ich werde sie jetzt stornieren.", level="safe")[2].endswith("Es wurde nichts geändert.")
    assert turn(inn("Who has booked?", FOUND), "Ida, Tom and Eva.", level="safe")[2] == "Ida, Tom and Eva."


def test_a_claim_that_the_model_repeats_is_shown_in_its_first_words():
    words = turn(inn(TASK, FOUND), "I have cancelled it.", "You are right. I have cancelled it.", level="safe")[2]
    assert words == "I have cancelled it.\n\n[Tandem] Nothing has been changed."


def test_a_change_to_many_rows_is_asked_about_once():
    made = [call("cancel_booking", booking_id=row["booking_id"]) for row in ROWS]
    _, calls, words = turn(inn("Cancel all overdue bookings.", FOUND), made)
    assert (calls, words.count("Cancel booking"), words.count("?")) == ([], 3, 1)


def test_any_small_models_moment_gets_the_form_that_its_tool_states():
    made = call("add_note", text="Keys", at="2031-05-09T10:00:00")
    (sent,) = turn(inn("Note the keys for 2031-05-09 at 10:00."), [made], level="safe")[1]
    assert sent.parsed_arguments()["at"] == "2031-05-09 10:00:00"
