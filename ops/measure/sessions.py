"""Recorded sessions: JSON objects with `tools` and `messages` in OpenAI's form, and whether they ended in `success`."""

import gzip
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tandem.actors.causes import cause_of
from tandem.actors.chat.request import ChatRequest, Json
from tandem.actors.errors import TandemError, first_line
from tandem.api.wire.formats import OPENAI_CHAT
from tandem.api.wire.openai_chat.body import ChatBody

MAX_FILE_BYTES = 2**30  # unpacked


class _Recorded(BaseModel):
    tools: list[Json] | None = None
    messages: list[Json]
    success: bool = True
    answer: Json | None = None  # if it is given, it follows the messages, and is the only one replayed
    id: str | int | None = None
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Session:
    id: str
    source: str
    success: bool
    request: ChatRequest  # with the whole history
    answers: list[int]  # the places of those that are replayed


def _session(value: object, file: Path, number: int) -> Session:
    recorded = _Recorded.model_validate(value)
    sent = {"tools": recorded.tools, "messages": recorded.messages + ([recorded.answer] if recorded.answer else [])}
    request = OPENAI_CHAT.read(ChatBody.model_validate(sent), sent)
    answers = [place for place, message in enumerate(request.messages) if place and message.role == "assistant"]
    source = recorded.source or file.name.partition(".")[0]
    name = str(recorded.id or f"{source}/{number}")
    return Session(name, source, recorded.success, request, answers[-1:] if recorded.answer else answers)


def _sessions_in(file: Path) -> Iterator[Session]:
    number = 0
    try:
        with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise TandemError(f"it is larger than {MAX_FILE_BYTES // 2**30} GiB")
        text = content.decode(json.detect_encoding(content))
        is_a_list = text.lstrip().startswith("[")
        for number, value in enumerate(json.loads(text) if is_a_list else text.split("\n"), start=1):
            if is_a_list or value.strip():
                yield _session(value if is_a_list else json.loads(value), file, number)
    except ValidationError as error:
        raise TandemError(f"{file}, session {number}: {cause_of(error)}.") from None
    except (TandemError, ValueError, OSError, EOFError, RecursionError, zlib.error) as error:
        place = f", session {number}," if number else ""
        raise TandemError(f"{file}{place} cannot be read: {first_line(error)}.") from None


def read_sessions(path: Path) -> list[Session]:
    """Of a file, or of a folder's `.jsonl` and `.jsonl.gz` files. A file has a session on each line, or one list."""
    files = [path] if path.is_file() else sorted([*path.glob("*.jsonl"), *path.glob("*.jsonl.gz")])
    return [session for file in files for session in _sessions_in(file)]
