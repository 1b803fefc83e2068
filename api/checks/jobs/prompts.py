"""What the model is asked in a job. Each prompt begins with the same code, so the cache serves the next."""

from collections.abc import Sequence

from tandem.actors.chat.request import ChatMessage
from tandem.api.code.languages import PYTHON, language_of
from tandem.api.code.places import Place
from tandem.api.code.showing import shown
from tandem.packages.note import defused

END_OF_A_BLOCK = "\n```\n"

_SYSTEM = ChatMessage("system", "You are a careful programmer. You answer briefly.")


def _about(places: Sequence[Place], request: str, order: str) -> tuple[ChatMessage, ...]:
    code = "\n\n".join(map(shown, places))
    return _SYSTEM, ChatMessage("user", defused(f"Code of my project:\n\n{code}\n\nMy request: {request}\n\n{order}"))


def translating(request: str) -> tuple[ChatMessage, ...]:
    order = f"Translate this into English. Give only the translation.\n\n{request}"
    return _SYSTEM, ChatMessage("user", defused(order))


def answering(places: Sequence[Place], request: str) -> tuple[ChatMessage, ...]:
    return _about(places, request, "Answer from this code, in two sentences, in the language of my request.")


def giving_an_example(places: Sequence[Place], request: str) -> tuple[ChatMessage, ...]:
    is_python = language_of(places[0].path) is PYTHON
    form = "assert CALL == RIGHT_RESULT" if is_python else "assert.deepStrictEqual(CALL, RIGHT_RESULT);"
    order = (
        f"Do not change the code yet. Write one test in a code block, as `{form}`, with no imports and no comments. "
        "It must pass only once my request is met. If my request has an example, use exactly that."
    )
    return _about(places, request, order)


def rewriting(places: Sequence[Place], request: str, facts: Sequence[str]) -> tuple[ChatMessage, ...]:
    order = (
        "Say in one sentence which line must change and why, or what must be added. Then write the one changed or new "
        "function in full, in one code block. Change as little as you can, and add no comments."
    )
    return _about(places, request, "\n\n".join([*facts, order]))
