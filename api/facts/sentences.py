"""Cuts words into the pieces that a decider reads, by punctuation alone."""

import re

from tandem.actors.chat.request import Tool

_MAX_SENTENCES = 6  # half from each end
_MAX_CHARS = 240
_FILE = "FILE"

# With the marks of Chinese, Japanese, Hindi and Arabic.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f\u0964\u061f])|\n")
_CLAUSE_END = re.compile(rf"{_SENTENCE_END.pattern}|[,;(\u2014\u3001\uff0c\uff1b\u060c]| - ")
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


def clauses_about(name: str, text: str) -> list[str]:
    """What stands around each mention of a file by this name, up to a mark or another file's name."""
    marked = re.sub(rf"(?a)(?<![\w./-])(?:\./)?{re.escape(name)}(?![\w/-]|\.\w)", "\0", text.replace("`", ""))
    marked = _LIST.sub(lambda files: min(files[0].count("\0"), 1) * "\0" or "\1", _FILE_NAME.sub("\1", marked))
    found = []
    for clause in _CLAUSE_END.split(marked):
        before, is_named, after = clause.partition("\0")
        if is_named:
            words = before.rpartition("\1")[2][-_MAX_CHARS:] + _FILE + ("" if "\1" in after else after[:_MAX_CHARS])
            found.append(words.replace("\0", _FILE).strip())
    return found[-_MAX_SENTENCES:]


def described(tool: Tool) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]+", " ", tool.name.rpartition("__")[2]).lower()
    return f"{name}: {' '.join(sentences(tool.description[: 4 * _MAX_CHARS])[:1])}".removesuffix(": ")
