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
        ('Use {"name": "dropAll", "arguments": {}} now.', "Use Drop all now."),
        ('Do:\n{"name": "add_note", "arguments": {"text": "Hi. {Bye}"}}', "Do:\nAdd note: text Hi. {Bye}"),
        (f"Next:\n{WRITTEN[:-6]}", "Next:\n"),
        ('Next.\n{"name":', "Next.\n"),
        (f"Next:\n{WRITTEN[:-1]}\nShall I?", "Next:\n\nShall I?"),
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
        (TASK, "Paid:\nyes\nyes\nno"),
    ],
)
def test_what_may_be_meant_as_it_is_written_stays(task, words):
    assert shown(inn(task, FOUND), words) == words


@pytest.mark.parametrize(
    "slip",
    [
        CHARGED[1],
        "MenuHolder\nMenuHolder\n\nMenuHolder",
        'MenuHolder\n{"name": "pay_out", "arguments": {"amount": 0}}\nMenuHolder\n',
    ],
)
def test_a_copied_result_and_a_stand_in_for_a_tag_are_left_out_after_the_work(slip):
    assert shown(inn(TASK, FOUND, CHARGED), f"It is charged.\n{slip}").strip() == "It is charged."


@pytest.mark.parametrize("words", [f"The new row is:\n{CHARGED[1]}", CHARGED[1]])
def test_a_result_that_is_presented_stays(words):
    assert shown(inn(TASK, FOUND, CHARGED), words) == words
