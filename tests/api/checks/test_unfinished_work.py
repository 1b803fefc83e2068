"""A small model that writes its call as text, or only talks about its change."""

from dataclasses import replace

import pytest

from tandem.actors.chat.events import Delta, ToolCallDelta
from tandem.actors.chat.request import ChatMessage
from tandem.api.checks.pending import Pending
from tests.support.guards import call, chat, plain, tool, turn
from tests.support.inn import FOUND, NOTE, ROWS, TASK, WRITTEN, inn

CANCELLED = [("cancel_booking", {"booking_id": "B11"})]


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
    "answer",
    [
        f"You could send this:\n{WRITTEN}\nIt cancels her booking.",
        f"I found B11.\n{WRITTEN}\nShall I send it?",
        f"This is the call I would send.\n{WRITTEN}\nSay yes to send it.",
        f"**Example:**\n{WRITTEN}",
        f"Is it this one?\n{WRITTEN}\nI wait.",
    ],
)
def test_an_example_and_a_question_stay_words(answer):
    _, calls, words = turn(inn(TASK, FOUND), answer, level="safe")
    assert (calls, words.startswith(answer.replace(WRITTEN, "Cancel booking: booking id B11"))) == ([], True)


@pytest.mark.parametrize(
    ("steps", "answer"),
    [
        ([FOUND], f"It is B11.\n```json\n{WRITTEN}\n```\nThat is the call."),
        ([FOUND, (call("find_bookings", guest="Ida"), f"A note: {WRITTEN}")], f"The note says\n{WRITTEN}\nNo more."),
    ],
)
def test_code_and_a_quotation_stay_as_they_are(steps, answer):
    _, calls, words = turn(inn(TASK, *steps), answer, level="safe")
    assert (calls, words.startswith(answer)) == ([], True)


def test_a_model_that_makes_up_a_result_is_stopped_there():
    look = Delta(tool_calls=(ToolCallDelta(0, '{"guest": "Ida Lund"}', "c1", "find_bookings"),))
    _, calls, words = turn(inn(TASK), (look, Delta('[{"booking_id": "B11"}]'), Delta(WRITTEN)), level="safe")
    assert (plain(calls), words) == ([("find_bookings", {"guest": "Ida Lund"})], "")


def test_a_change_that_waited_for_a_look_is_offered_and_a_yes_makes_it():
    pending, (_, calls, question) = after_a_look(TASK, call("cancel_booking", booking_id="123"), "I cancelled it.")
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
    task, guess = "Bitte lösche die Buchung von Ola Berg.", call("cancel_booking", booking_id="123")
    assert after_a_look(task, guess, "Ich kümmere mich darum.")[1][2].endswith("Es wurde nichts geändert.")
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


def test_a_moment_keeps_the_standard_that_its_own_argument_states():
    note = replace(tool("add_note", at={"type": "string", "format": "date-time"}), description=NOTE.description)
    made = call("add_note", at="2031-05-09T10:00:00")
    assert turn(chat("Note 2031-05-09 at 10:00.", tools=(note,)), [made], level="safe")[1] == [made]


def test_an_example_after_a_colon_reaches_the_user_whole():
    answer = f"You could send this:\n{WRITTEN}\nThe deposit is then lost."
    assert turn(inn("How would I cancel Ida's booking through the API?", FOUND), answer, level="safe")[2] == answer


def test_a_change_that_may_have_worked_is_not_said_to_have_changed_nothing():
    timed_out = (call("cancel_booking", booking_id="B11"), "Error: gateway timeout")
    assert "Nothing has" not in turn(inn(TASK, FOUND, timed_out), "I have cancelled it.", level="safe")[2]


def test_an_offer_keeps_words_that_claim_nothing_and_holds_to_the_rows_that_they_name():
    guess, answer = call("cancel_booking", booking_id="123"), "I will cancel B21 next."
    _, (_, _, words) = after_a_look("Cancel all unpaid bookings.", guess, answer)
    assert words == f'{answer}\n\nNothing has been changed. Cancel booking "Tom Vik". Shall I go ahead?'


def test_what_a_rule_denies_is_not_offered():
    pending, _ = after_a_look(TASK, call("cancel_booking", booking_id="123"), "It is cancelled.")
    rules = {"keep": {"deny": "tool:cancel_booking"}}
    assert "go ahead" not in turn(inn(TASK, FOUND), "It is cancelled.", pending=pending, rules=rules, level="safe")[2]


def test_a_request_that_is_made_again_inherits_no_offer():
    pending, _ = after_a_look(TASK, call("cancel_booking", booking_id="123"), "It is cancelled.")
    turn(inn(TASK), [FOUND[0]], pending=pending, level="safe")
    assert "go ahead" not in turn(inn(TASK, FOUND), "She arrives today.", pending=pending, level="safe")[2]


def test_a_call_that_begins_a_line_is_not_streamed_as_words():
    answer = 'Searching now\n{"name": "find_bookings", "arguments": {}}\n[{"booking_id": "B99"}]\nIt is B99.'
    _, calls, words = turn(replace(inn("Who has booked?"), stream=True), tuple(map(Delta, answer)), level="safe")
    assert (plain(calls), words.strip()) == ([("find_bookings", {})], "Searching now")


def test_a_call_that_is_written_out_after_the_work_is_neither_made_nor_shown():
    done = (call("cancel_booking", booking_id="B11"), "ok")
    answer = 'It is done.\n{"name": "add_note", "arguments": {"text": "Done. Bye.", "at": "now"}}\n{"ok": true}'
    _, calls, words = turn(inn(TASK, FOUND, done), answer, level="safe", repair="off")
    assert (calls, words.partition("[Tandem]")[0].strip()) == ([], "It is done.")


@pytest.mark.parametrize(("level", "made"), [("safe", []), ("on", CANCELLED)])
def test_only_a_measured_model_makes_a_change_unasked_that_tandem_has_led_it_to(level, made):
    pending, right = Pending(), call("cancel_booking", booking_id="B11")
    turn(inn(TASK), [call("cancel_booking", booking_id="123")], [FOUND[0]], pending=pending, level=level)
    _, calls, words = turn(inn(TASK, FOUND), [right], pending=pending, level=level)
    assert (plain(calls), words.endswith("go ahead?")) == (made, not made)
    if not made:
        request = inn(TASK, FOUND, ChatMessage("assistant", words), "Yes.")
        assert turn(request, "I see.", pending=pending, level=level)[1] == [right]


def test_a_copy_of_tandems_question_is_not_shown_after_the_change():
    question = 'Nothing has been changed. Cancel booking "Ida Lund". Shall I go ahead?'
    done = (call("cancel_booking", booking_id="B11"), "ok")
    request = inn(TASK, FOUND, ChatMessage("assistant", question), "Yes.", done)
    assert turn(request, f"It is cancelled.\n\n{question}", level="safe")[2].strip() == "It is cancelled."


@pytest.mark.parametrize("between", ["Cancelling:", "Now I cancel it.", "1. Charged 5\n2."])
def test_a_change_that_is_only_written_beside_other_work_is_said_to_be_undone(between):
    charged = (call("charge_booking", booking_id="B11", amount=5), "ok")
    other = (call("cancel_booking", booking_id="B21"), "ok")
    request = inn("Charge Ida Lund 5, and cancel her booking and Tom's.", FOUND, charged, other)
    _, calls, words = turn(request, f"She is charged.\n{between}\n{WRITTEN}\nAnything else?", level="safe")
    assert (calls, words.endswith("has not been made: cancel booking.")) == ([], True)


def test_a_change_of_an_earlier_request_is_not_said_to_be_undone():
    earlier = ((call("cancel_booking", booking_id="B11"), "ok"), ChatMessage("assistant", "Done."), "Charge Tom Vik 5.")
    request = inn(TASK, FOUND, *earlier, (call("charge_booking", booking_id="B21", amount=5), "ok"))
    words = turn(request, f"He is charged. Earlier I ran:\n{WRITTEN}\nBoth are done.", level="safe")[2]
    assert words == "He is charged. Earlier I ran:\nCancel booking: booking id B11\nBoth are done."


def test_an_answer_that_runs_on_in_a_circle_is_marked_too():
    circle = (Delta("I will cancel it now.\n"), *[Delta("I look for the booking.\n")] * 60)
    words = after_a_look("Cancel Ola Berg's booking.", call("cancel_booking", booking_id="123"), circle)[1][2]
    assert (words.count("I look"), words.endswith("[Tandem] Nothing has been changed.")) == (1, True)


@pytest.mark.parametrize(("task", "is_marked"), [(TASK, True), ("Has Ida Lund booked?", False)])
def test_a_claim_after_a_yes_to_the_models_own_offer_is_marked(task, is_marked):
    request = inn(task, FOUND, ChatMessage("assistant", "It is B11. Shall I go on?"), "Yes please.")
    assert ("[Tandem]" in turn(request, "The booking has been cancelled.", level="safe")[2]) == is_marked
