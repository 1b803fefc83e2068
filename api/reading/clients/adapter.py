"""What an adapter states of its client, and the plain result that is made of a client's message."""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from tandem.actors.chat.request import ChatMessage, ChatRequest

_EDGE_CHARS = 400  # a client's own lines stand at one end of a result
_LINE_NUMBER = re.compile(r"^ *(\d{1,9})(?:\t|: |\| ?|\N{RIGHTWARDS ARROW})", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Result:
    output: str  # without what the client wraps it in
    value: object  # if it is JSON
    exit_code: int | None
    is_error: bool
    is_denied: bool  # by the user
    has_instruction: bool  # with a denial, the user has said what to do instead
    job: str  # the name under which it goes on running
    is_cut: bool
    is_left_out: bool  # the client has cleared it, or does not show it again
    reminders: str  # which may hold the user's rules for a folder


def _found(pattern: str, text: str) -> str:
    """The group that has matched, or else the whole."""
    found = pattern and re.search(pattern, text)
    return found[found.lastindex or 0] if found else ""


def _without_line_numbers(text: str) -> str:
    """A file may have a first column of numbers itself, so they must count up."""
    numbers = list(map(int, _LINE_NUMBER.findall(text)))
    counts_up = _LINE_NUMBER.match(text) and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    return _LINE_NUMBER.sub("", text) if counts_up else text


@dataclass(frozen=True, slots=True)
class Client:
    """Each text is a regular expression, and an empty one matches nothing."""

    name: str
    # It is known by how its system prompt opens, or by one of these tools with this argument.
    prompt: str = ""
    signs: Mapping[str, str] = field(default_factory=dict)
    folder: str = ""  # where it states the project's
    is_spoken: bool = False  # its user hears the answer
    shuffles_tools: bool = False  # it lists them in another order after each of its restarts

    wrapping: str = ""  # around a result
    output_fields: tuple[str, ...] = ()  # where a result is JSON
    exit_code: str = ""
    marks_failures: bool = False  # so a command without an exit code has succeeded
    error: str = ""
    denial: str = ""
    instruction: str = ""
    job: str = ""
    cut: str = ""
    left_out: str = ""
    reminders: str = ""
    numbers_lines: tuple[str, ...] = ()  # the tools that do
    ending_tools: Mapping[str, str] = field(default_factory=dict)  # with the argument that holds the last words

    # In a user's message: tags that move from turn to turn, tags that stay, and tags around the user's own words.
    moving_tags: tuple[str, ...] = ()
    context_tags: tuple[str, ...] = ()
    users_tags: tuple[str, ...] = ()
    own_message: str = ""  # that it sends in the user's name
    compaction: str = ""  # how such an order opens
    title: str = ""

    def has_own_prompt(self, request: ChatRequest) -> bool:
        first = request.messages[0]
        return first.role == "system" and bool(_found(self.prompt, first.text[:_EDGE_CHARS]))

    def project_folder(self, request: ChatRequest) -> str:
        """Empty if it states none before the first answer."""
        opening = takewhile(lambda message: message.role != "assistant", request.messages)
        return next(filter(None, (_found(self.folder, message.text) for message in opening)), "").strip()

    def read(self, message: ChatMessage, tool: str, *, is_a_file: bool) -> Result:
        text = message.text
        value = None
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(text)
        fields = value if isinstance(value, dict) else {}
        inner = next((fields[key] for key in self.output_fields if isinstance(fields.get(key), str)), None)
        is_json_file = is_a_file and "total_lines" not in fields
        reminders = _found(self.reminders, text)
        bare = text.removesuffix(reminders)
        output = re.sub(self.wrapping or "$^", "", bare) if inner is None or is_json_file else inner
        if is_a_file and (tool in self.numbers_lines or output != bare):
            output = _without_line_numbers(output.strip("\n"))
        edges = bare if len(bare) < 2 * _EDGE_CHARS else f"{bare[:_EDGE_CHARS]}\n{bare[-_EDGE_CHARS:]}"
        code = "" if is_a_file else _found(self.exit_code, edges)
        is_one_line = "\n" not in output.strip()
        return Result(
            output=output.strip("\n"),
            value=value,
            exit_code=int(code) if code else None,
            is_error=message.is_error or bool((is_one_line or not is_a_file) and _found(self.error, edges)),
            is_denied=bool(_found(self.denial, edges)),
            has_instruction=bool(_found(self.instruction, edges)),
            job="" if is_a_file else _found(self.job, edges),
            is_cut=bool(_found(self.cut, edges)),
            is_left_out=bool(_found(self.left_out, edges)),
            reminders=reminders,
        )
