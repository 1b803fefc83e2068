"""What the model is asked in a job.

Where it is to write code, its answer is begun for it. A small model that first explains a fault then copies the
faulty code, or only quotes a line of it.
"""

import re
from collections.abc import Sequence

from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling
from tandem.api.code.languages import PYTHON, language_of
from tandem.api.code.places import Place
from tandem.api.code.showing import shown
from tandem.packages.note import defused

_SYSTEM = ChatMessage("system", "You are a careful programmer. You answer briefly.")
_MAX_WORDS_TOKENS, _MAX_EXAMPLE_TOKENS, _MAX_CODE_TOKENS = 200, 100, 1_024
_EXPORT, _MAX_EXPORTS = (
    re.compile(r"^(?:module\.exports|exports\.|export )[^}\n]{0,120}(?:(?<=\{)\n[\w\s,:]*\})?", re.MULTILINE),
    10,
)
_END_OF_A_BLOCK = "\n```"


def _asking(parts: Sequence[str], max_tokens: int, opening: str = "", stop: str = "", seed: int = 0) -> ChatRequest:
    """With a seed, the answer is sampled: asked the same again, a model would write the same again."""
    messages = [_SYSTEM, ChatMessage("user", defused("\n\n".join(parts)))]
    return ChatRequest(
        (*messages, ChatMessage("assistant", opening)) if opening else tuple(messages),
        sampling=Sampling(temperature=1, seed=seed) if seed else Sampling(temperature=0),
        max_tokens=max_tokens,
        stop=(stop,) if stop else (),
        thinking=False,
    )


def _fence(place: Place) -> str:
    return f"```{(language_of(place.path) or PYTHON).name}\n"


def whole_answer(asked: ChatRequest, written: str) -> str:
    """Some backends begin a new answer, where others go on with the one that is begun."""
    return written if written.lstrip().startswith("```") else asked.messages[-1].text + written


def translating(request: str) -> ChatRequest:
    return _asking(["Translate this into English. Give only the translation.", request], _MAX_WORDS_TOKENS)


def answering(places: Sequence[Place], request: str) -> ChatRequest:
    order = "Answer from this code, in two sentences, in the language of my question."
    return _asking([*map(shown, places), f"My question: {request}", order], _MAX_WORDS_TOKENS)


def giving_an_example(places: Sequence[Place], source: str, request: str, seed: int) -> ChatRequest:
    """`source` is that of the first place's file."""
    exports = "\n".join(_EXPORT.findall(source)[:_MAX_EXPORTS])
    order = (
        "Write one line that tests the behaviour that I want, with the right result and not today's wrong one. "
        "If my request has an example, use exactly that."
    )
    opening = _fence(places[0]) + ("assert" if language_of(places[0].path) is PYTHON else "assert.deepStrictEqual(")
    reach = [f"A test can call only what the module exports:\n{exports}"] * bool(exports)
    return _asking(
        [*map(shown, places), *reach, f"My request: {request}", order], _MAX_EXAMPLE_TOKENS, opening, "\n", seed
    )


def rewriting(place: Place, request: str, facts: Sequence[str], seed: int) -> ChatRequest:
    order = "Write the function again with the bug fixed. Change as little as you can."
    parts = [shown(place), f"This code has a bug. The report: {request}", *facts, order]
    return _asking(parts, _MAX_CODE_TOKENS, _fence(place), _END_OF_A_BLOCK, seed)


def adding(
    name: str, places: Sequence[Place], others: str, request: str, facts: Sequence[str], seed: int
) -> ChatRequest:
    """It goes beside the first place. `others` says what else it could call."""
    order = f"Write only the new `{name}`, for {places[0].owner or places[0].path}. Use what is there where you can."
    parts = [*map(shown, places), f"There are also these:\n{others}", f"My request: {request}", *facts, order]
    return _asking(parts, _MAX_CODE_TOKENS, _fence(places[0]), _END_OF_A_BLOCK, seed)
