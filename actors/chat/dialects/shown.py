"""What the words of an answer so far say about the markup that comes next."""

from tandem.actors.chat.dialects.reader import Write

_FENCE = "```"
_MAX_LINE_CHARS = 64  # of a line's beginning
_MAX_REPEATED_CHARS = 20_000


class Shown:
    """The words on their way to `write`."""

    def __init__(self, write: Write) -> None:
        self._write = write
        self._text = ""  # the first of them
        self._line = ""
        self._in_fence = False
        self._echo: str | None = None  # what has come since a stray marker, as long as it repeats the words before

    @property
    def is_quoting(self) -> bool:
        """In a code block, a block quotation or a code span."""
        return self._in_fence or self._line.lstrip().startswith(">") or self._line.count("`") % 2 == 1

    @property
    def is_in_a_sentence(self) -> bool:
        return self._text.endswith((" ", '"', "'", "("))

    def has(self, text: str) -> bool:
        return text in self._text

    def write(self, text: str) -> None:
        if self._echo is not None:
            self._echo += text
            first, again = self._text.strip(), self._echo.lstrip()
            if first.startswith(again):
                return
            self._echo = None
            text = again.removeprefix(first) if again.startswith(first) else "\n" + again
        self._write(text)
        if len(self._text) < _MAX_REPEATED_CHARS:
            self._text += text
        *ended, line = (self._line + text).split("\n")
        self._in_fence ^= sum(whole.lstrip().startswith(_FENCE) for whole in ended) % 2 == 1
        self._line = line[:_MAX_LINE_CHARS] + "`" * (line[_MAX_LINE_CHARS:].count("`") % 2)

    def expect_an_echo(self) -> None:
        self._echo = ""
