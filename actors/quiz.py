"""A typed question put to a chat model so that its first token is the answer."""

import string
from collections.abc import Sequence

import numpy as np

from tandem.actors.chat import ChatMessage
from tandem.actors.messages.decider import Question

_TEMPERATURES = {"choice": 0.82, "score": 1.4, "noul": 0.84}  # from `tandem bench deciders --rows fit`, on SmolLM2-1.7B
_LONG_TASK_CHARS = 500  # such as the router's: it goes before the text, where a cache can keep it


def first_words(question: Question) -> list[str]:
    """The reply that stands for each option."""
    return ["No", "Yes"] if question.type == "noul" else list(string.ascii_uppercase[: len(question.options)])


def as_chat(text: str, question: Question) -> tuple[ChatMessage, ...]:
    if question.type == "noul":
        meanings = [
            f"{w} means: {o.meaning}" for w, o in zip(["No", "Yes"], question.options, strict=True) if o.meaning
        ]
        task = "\n".join([question.instructions, *meanings, "Answer Yes or No."])
    else:
        named = question.type == "choice"
        options = [": ".join(filter(None, [o.label if named else "", o.meaning])) for o in question.options]
        lines = [f"{word}. {option}" for word, option in zip(first_words(question), options, strict=True)]
        task = "\n".join([question.instructions, *lines, "Answer with the letter only."])
    prompt = f"<text>\n{text}\n</text>\n\n{task}"
    if len(task) > _LONG_TASK_CHARS:
        prompt = f"{task}\n\n<text>\n{text}\n</text>\n\n{question.instructions} {task.splitlines()[-1]}"
    return (
        ChatMessage("system", "You answer a question about a text."),
        ChatMessage("user", prompt),
    )


def calibrated(logits: Sequence[float], question: Question) -> tuple[float, ...]:
    scaled = np.array(logits, np.float64) / _TEMPERATURES[question.type]
    weights = np.exp(scaled - scaled.max())
    return tuple((weights / weights.sum()).tolist())
