"""Cuts words into the pieces that a decider reads, by punctuation alone."""

import re

from tandem.actors.chat.request import Tool
from tandem.api.reading.tools import spelt_out

QUESTION_MARKS = ("?", "\N{FULLWIDTH QUESTION MARK}", "\N{ARABIC QUESTION MARK}")

_MAX_SENTENCES = 6  # half from each end
_MAX_CHARS = 240
_FILE = "FILE"
_THIS, _OTHER = "\0", "\1"  # stand for the file in question, and for any other

# With the marks of Chinese, Japanese, Hindi and Arabic.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f\u0964\u061f])|\n")
_CLAUSE_END = re.compile(rf"{_SENTENCE_END.pattern}|,(?!\d)|[;(\u2014\u3001\uff0c\uff1b\u060c]| - ")
_FILE_NAME = re.compile(r"(?<![\w@./-])[\w./-]{0,200}\w\.[A-Za-z]\w{0,9}(?![\w@])", re.ASCII)
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"( ?:)?')
_LIST = re.compile(r"[\0\1](?:(?:, ?|,? [^\s\0\1]{1,4} |[^\s\0\1])[\0\1])+")  # "a.py, b.py or c.py"


def sentences(text: str) -> list[str]:
    """Outside code blocks. Of an answer in JSON, those in its strings."""
    if text.lstrip().startswith("{"):
        text = "\n".join(string for string, colon in _JSON_STRING.findall(text) if not colon)
    prose = "\n".join(text.split("```")[::2])
    found = [piece.strip(" *#-")[:_MAX_CHARS] for piece in _SENTENCE_END.split(prose) if re.search(r"\w", piece)]
    if len(found) > _MAX_SENTENCES:
        del found[_MAX_SENTENCES // 2 : -_MAX_SENTENCES // 2]
    return [_FILE_NAME.sub(_FILE, sentence) for sentence in found]


def files_named(text: str) -> list[str]:
    """And whatever else has a dot in its middle."""
    return _FILE_NAME.findall(text)


def clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_END.split(text) if re.search(r"\w", clause)]


def clauses_about(name: str, text: str) -> list[str]:
    """What stands around each mention of a file by this name, up to a mark or another file's name."""
    mention = rf"(?a)(?<![\w./-])(?:\./)?{re.escape(name)}(?![\w/-]|\.\w)"
    marked = _FILE_NAME.sub(_OTHER, re.sub(mention, _THIS, text.replace("`", "")))
    marked = _LIST.sub(lambda files: _THIS if _THIS in files[0] else _OTHER, marked)
    found = []
    for clause in _CLAUSE_END.split(marked):
        before, is_named, after = clause.partition(_THIS)
        if is_named:
            before = before.rpartition(_OTHER)[2][-_MAX_CHARS:]
            after = "" if _OTHER in after else after[:_MAX_CHARS].replace(_THIS, _FILE)
            found.append(f"{before}{_FILE}{after}".strip())
    return found[-_MAX_SENTENCES:]


def is_a_question(text: str) -> bool:
    return text.rstrip().endswith(QUESTION_MARKS)


def described(tool: Tool) -> str:
    first_sentence = " ".join(sentences(tool.description[: 4 * _MAX_CHARS])[:1])
    return f"{spelt_out(tool.name)}: {first_sentence}".removesuffix(": ")
