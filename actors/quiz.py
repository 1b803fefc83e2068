"""A typed question put to a chat model so that its first token is the answer."""

import string
from collections.abc import Sequence

import numpy as np

from tandem.actors.chat.request import ChatMessage
from tandem.actors.messages.decider import Option, Question

# From `tandem bench deciders --rows fit`, on SmolLM2-1.7B.
_TEMPERATURES = {"choice": 0.82, "score": 1.4, "noul": 0.84}
_LONG_TASK_CHARS = 500  # such as the router's: it goes before the text, where a cache can keep it


def first_words(question: Question) -> list[str]:
    """The reply that stands for each option."""
    if question.type == "noul":
        return ["No", "Yes"]
    return list(string.ascii_uppercase[: len(question.options)])


def _option_text(option: Option, question: Question) -> str:
    if question.type != "choice":
        return option.meaning
    return ": ".join(part for part in (option.label, option.meaning) if part)


def _task(question: Question) -> str:
    lines = [question.instructions]
    replies = zip(first_words(question), question.options, strict=True)
    if question.type == "noul":
        lines += [f"{word} means: {option.meaning}" for word, option in replies if option.meaning]
        lines.append("Answer Yes or No.")
    else:
        lines += [f"{word}. {_option_text(option, question)}" for word, option in replies]
        lines.append("Answer with the letter only.")
    return "\n".join(lines)


def as_chat(text: str, question: Question) -> tuple[ChatMessage, ...]:
    task = _task(question)
    prompt = f"<text>\n{text}\n</text>\n\n{task}"
    if len(task) > _LONG_TASK_CHARS:
        reminder = f"{question.instructions} {task.splitlines()[-1]}"
        prompt = f"{task}\n\n<text>\n{text}\n</text>\n\n{reminder}"
    return (
        ChatMessage("system", "You answer a question about a text."),
        ChatMessage("user", prompt),
    )


def calibrated(logits: Sequence[float], question: Question) -> tuple[float, ...]:
    scaled = np.array(logits, np.float64) / _TEMPERATURES[question.type]
    weights = np.exp(scaled - scaled.max())
    return tuple((weights / weights.sum()).tolist())
