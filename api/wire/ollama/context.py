"""The `context` by which a client of `generate` goes on with a chat. To the client it is opaque numbers.

Ollama's are tokens. These are the turns' texts, compressed, three bytes a number, so the server keeps nothing.
"""

import zlib
from collections.abc import Sequence

from pydantic import TypeAdapter

from tandem.actors.errors import BadRequestError
from tandem.api.wire.checks import MAX_MESSAGES, MAX_TEXT_CHARS

_TURNS = TypeAdapter(list[str])  # the user's and the model's, in turn


def as_context(turns: Sequence[str]) -> list[int]:
    packed = zlib.compress(_TURNS.dump_json(list(turns)), 1)
    return [int.from_bytes(packed[start : start + 3], "little") for start in range(0, len(packed), 3)]


def turns_in(context: Sequence[int] | None) -> list[str]:
    if not context:
        return []
    try:
        packed = b"".join(number.to_bytes(3, "little") for number in context)
        turns = _TURNS.validate_json(zlib.decompressobj().decompress(packed, 4 * MAX_TEXT_CHARS))
    except (OverflowError, ValueError, zlib.error):
        raise BadRequestError("This `context` is not from this server; begin without one.", param="context") from None
    if len(turns) > MAX_MESSAGES:
        raise BadRequestError(f"A `context` may hold {MAX_MESSAGES} messages; begin without one.", param="context")
    return turns
