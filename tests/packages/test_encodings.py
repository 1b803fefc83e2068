import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.packages.frontmatter import decode

WESTERN = ["plain", "é", "Use when “brewing” café", "Größe ändern: 5 €", "¿Qué año?", "½ ° ±"]
OTHER_SCRIPTS = ["Заварка чая", "お茶の淹れ方", "泡茶", "Ελληνικά", "שלום עולם", "🙂"]
MISLEADING = ['<meta charset="windows-1252"> é', "Ã© is mojibake", "a +AGE- b ~{ c ~}", "\x1b$B"]
FILLER = "Grind the beans, and wait for the water to cool.\n" * 5000


def files_with(words):
    """A short one, one that is full of the words, and a long one that has them only at its end."""
    short = f"---\ndescription: {words}\n---\n"
    return [short, short + f"{words}\n" * 200, f"---\ndescription: d\n---\n{FILLER}{words}\n"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_unicode_with_a_mark(encoding):
    for words in WESTERN + OTHER_SCRIPTS + MISLEADING:
        for text in files_with(words):
            assert decode(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_without_a_mark(encoding):
    for words in WESTERN + OTHER_SCRIPTS + MISLEADING:
        for text in files_with(words):
            assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("words", WESTERN)
def test_windows_1252(words):
    for text in files_with(words):
        assert decode(text.encode("cp1252")) == text


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_pasted_windows_quote_in_english(mark):
    for text in files_with("plain"):
        assert decode(mark + text.encode() + b"\x93tea\x94") == f"{text}“tea”"


@pytest.mark.parametrize("words", WESTERN + OTHER_SCRIPTS)
def test_a_pasted_windows_quote_never_costs_a_file_its_ascii(words):
    text = decode(f"---\nname: tea\n---\n{words}\n".encode() + b"it\x92s hot")
    assert text.startswith("---\nname: tea\n---\n")
    assert text.endswith("s hot")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
def test_valid_utf_8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_read_in_silence(data, caplog):
    assert decode(data) == ""
    assert caplog.records == []


def test_line_endings_and_padding():
    assert decode(b"a\r\nb\rc\n\x1a\0") == "a\nb\nc\n"
