"""What reaches the user of a small model's words, however they are cut into pieces."""

import pytest

from tandem.api.checks.small.clean_words import clean_words
from tests.support.guards import call, ledger_of
from tests.support.inn import FOUND, TASK, WRITTEN, inn

SPELT = "Cancel booking: booking id B11"
CHARGED = (call("charge_booking", booking_id="B11", amount=5), '{"booking_id": "B11", "note": "Paid. Thanks."}')


def shown(request, words):
    whole, piecewise = (clean_words(ledger_of(request)) for _ in range(2))
    cleaned = whole(words, True)
    assert "".join(piecewise(letter, False) for letter in words) + piecewise("", True) == cleaned
    return cleaned


@pytest.mark.parametrize(
    ("words", "plain"),
    [
        (
            f"Schritte:\n1. {WRITTEN}\n2. {WRITTEN.replace('B11', 'B2')} ok",
            f"Schritte:\n1. {SPELT}\n2. {SPELT[:-2]}2 ok",
        ),
        ('So:\n{\n  "name": "cancel_booking",\n  "parameters": {"booking_id": "B11"}\n}\nOK?', f"So:\n{SPELT}\nOK?"),
        ('Use {"name": "find_bookings", "arguments": {}} now.', "Use Find bookings now."),
        ('Do:\n{"name": "add_note", "arguments": {"text": "Hi. {Bye}"}}', "Do:\nAdd note: text Hi. {Bye}"),
        (f"Next:\n{WRITTEN[:-6]}", "Next:\n"),
        ('Next.\n{"name":', "Next.\n"),
        (
            'So:\n{"name": "add_note", "arguments": {"from": {"room": 1}, "tags": ["a", "b"], "on": true, "at": null}}',
            "So:\nAdd note: from (room 1), tags a / b, on true",
        ),
        (f"A stray ` here.\nSo:\n{WRITTEN}", f"A stray ` here.\nSo:\n{SPELT}"),
        ('It is B11.\n tatto: "cancel_booking", "arguments": {"booking_id": "B11"}}\nGood.', "It is B11.\nGood."),
    ],
)
def test_a_call_among_the_words_is_spelt_out_and_a_broken_one_is_left_out(words, plain):
    assert shown(inn(TASK, FOUND), words) == plain


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("Zeig mir das JSON dafür.", f"Hier:\n{WRITTEN}"),
        ("このAPIの使い方を教えて", f"例:\n{WRITTEN}"),
        ("What does cancel_booking take?", f"Like this:\n{WRITTEN}"),
        (TASK, f"Send `{WRITTEN}` for that."),
        (TASK, 'Her row is {"name": "Ida", "room": 4} and no more. Braces: {} and {'),
        (TASK, 'It is {"name": "x", "arguments": {}, "version": 2}.'),
        (TASK, "Names:\nRoomBooker\nGuestList\n\nStayPlanner"),
        (TASK, "Winners:\nMcLaren\nMcLaren\nFerrari"),
        (TASK, f'{{"jobs": [{WRITTEN}], "function": {WRITTEN}}}'),
        (TASK, 'A schema:\n{"name": "go", "parameters": {"type": "object"}}'),
        (TASK, f"Like this:\n\n    {WRITTEN}\n"),
        (TASK, 'I use {"name": "cancel_booking", "arguments": {"booking_id": <id>}} for it. The fee is 20.'),
        (TASK, f"1. {WRITTEN[:-1]}\n 2. Refund 20 euros"),
        (TASK, 'It is `{"tool": "cancel_booking", "arguments": {"booking_id": "B11"}}`. Send it.'),
        (TASK, "Ida Lund\nThe booking is not paid yet.\nTom Vik\nThe booking is not paid yet."),
        pytest.param(TASK, f"So:\n{WRITTEN.replace('B11', 'B' * 8_000)}", id="long"),
        (TASK, f"I could use {WRITTEN[:-1]} but it is paid. Three guests stay."),
        (TASK, "Paid:\nyes\nyes\nno"),
    ],
)
def test_what_may_be_meant_as_it_is_written_stays(task, words):
    assert shown(inn(task, FOUND), words) == words


@pytest.mark.parametrize(
    "slip",
    [
        "MenuHolder\nMenuHolder\n\nMenuHolder",
        'MenuHolder\n{"name": "pay_out", "arguments": {"amount": 0}}\nMenuHolder\n',
        f'{WRITTEN}\n{{"ok": true}}\nAnd that is done.',
    ],
)
def test_a_call_and_a_stand_in_for_its_tag_are_left_out_after_the_work(slip):
    assert shown(inn(TASK, FOUND, CHARGED), f"It is charged.\n{slip}").strip() == "It is charged."


def test_calls_that_are_presented_after_the_work_all_stay():
    words = f"You have two options:\n{WRITTEN}\n{WRITTEN.replace('B11', 'B21')}\nPick one."
    assert shown(inn(TASK, FOUND, CHARGED), words) == f"You have two options:\n{SPELT}\n{SPELT[:-2]}21\nPick one."


@pytest.mark.parametrize(
    ("words", "once"),
    [
        ("There are three guests. Ida leaves on Friday. " * 2, "There are three guests. Ida leaves on Friday. "),
        ("目前有三位客人入住。" * 2, "目前有三位客人入住。"),
        ("So.\n" + "I look for the booking.\n\n" * 9 + "End.", "So.\nI look for the booking.\n\nEnd."),
        ('Three guests. My request was: "Who is staying? Tell me now." Bye.', "Three guests. Bye."),
    ],
)
def test_a_repeat_and_a_whole_reminder_are_left_out(words, once):
    assert shown(inn("Who is staying? Tell me now.", FOUND), words) == once


def test_before_any_work_a_refrain_stays_and_a_circle_does_not():
    line = "We sail away at break of day.\n"
    assert [shown(inn("Sing."), line * times).count(line) for times in (4, 20)] == [4, 4]
