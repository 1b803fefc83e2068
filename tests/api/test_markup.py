import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.api.chat.markup import MarkupFilter
from tandem.packages.note import note_text
from tests.support.server import unique

NOTE = note_text(["Use raw strings."])


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("<tandem_note>\n\\d{4}\n</tandem_note>", "\\d{4}\n"),
        ("<tandem_note>\nUse raw strings.\n</tandem_note>\nHere.", "Here."),
        ("<tandem_note>\nUse raw strings, so:\nr''", "Use raw strings, so:\nr''"),
        ("a < b, and <b>bold</b> <tandem", "a < b, and <b>bold</b> <tandem"),
    ],
)
@given(st.data())
def test_markup_goes_and_the_answer_stays_however_it_is_cut(written, shown, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(written)), max_size=8)))
    markup = MarkupFilter([NOTE])
    pieces = [markup.feed(written[start:end]) for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert "".join(pieces) + markup.feed("", last=True) == shown


def test_a_backends_echo_is_never_seen(proxy, backend):
    backend.default = tuple("<tandem_note>\nRoses are red.</tandem_note>")
    whole = proxy.chat(unique("Write a poem.")).json()["choices"][0]["message"]["content"]
    streamed = "".join(
        chunk["choices"][0]["delta"].get("content", "") for chunk in proxy.chunks(unique("Write a poem."))
    )
    assert whole == streamed == "Roses are red."


def test_a_user_who_asks_about_the_tag_sees_it(proxy, backend):
    backend.default = "<tandem_note> opens a note."
    assert backend.default in proxy.chat(unique("What is <tandem_note>?")).text
