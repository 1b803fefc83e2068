"""The requests that the suites send, and the timing of one."""

import random
import time
from collections.abc import Mapping
from dataclasses import dataclass

from tandem.actors.chat.request import Json
from tandem.ops.client import Client

LONG_PROMPT_TOKENS = 7_700  # about 8,000 with a template's own text, and an answer still fits in 8,192

_WORDS = """time year people way day man thing woman life child world school state family student group country problem
hand part place case week company system program question work government number night point home water room mother
area money story fact month lot right study book eye job word business issue side kind head house service friend"""


def _tool(name: str, description: str, *arguments: str) -> Json:
    parameters = {
        "type": "object",
        "properties": {a: {"type": "string"} for a in arguments},
        "required": list(arguments),
    }
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


AGENT_TOOLS = [
    _tool("bash", "Run a shell command.", "command"),
    _tool("write", "Write a file.", "path", "content"),
]


def filler(tokens: int, chance: random.Random) -> str:
    """Common words are a token each. They are drawn afresh, so no cache has seen them."""
    return " ".join(chance.choices(_WORDS.split(), k=tokens))


def user(text: str) -> Json:
    return {"role": "user", "content": text}


def tool_turn(number: int, result: str) -> list[Json]:
    function = {"name": "bash", "arguments": f'{{"command": "cat part{number}.txt"}}'}
    call = {"id": f"call_{number}", "type": "function", "function": function}
    return [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call["id"], "content": result},
    ]


@dataclass(frozen=True, slots=True)
class Timed:
    first_s: float
    total_s: float
    prompt_tokens: int
    cached_tokens: int
    tokens: int
    text: str

    @property
    def decode_rate(self) -> float:
        return (self.tokens - 1) / max(self.total_s - self.first_s, 1e-6)


def _has_output(delta: Json) -> bool:
    return any(delta.get(part) for part in ("content", "reasoning_content", "tool_calls"))


def timed(client: Client, body: Json, headers: Mapping[str, str] | None = None) -> Timed:
    started_at = time.perf_counter()
    first_s = 0.0
    text = ""
    usage: Json = {}
    _, chunks = client.stream({"model": "tandem"} | body, headers)
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk.get("choices") or []:
            delta = choice.get("delta") or {}
            text += delta.get("content") or ""
            if not first_s and _has_output(delta):
                first_s = time.perf_counter() - started_at
    total_s = time.perf_counter() - started_at
    prompt_details = usage.get("prompt_tokens_details") or {}
    return Timed(
        first_s=first_s or total_s,
        total_s=total_s,
        prompt_tokens=usage.get("prompt_tokens", 0),
        cached_tokens=prompt_details.get("cached_tokens", 0),
        tokens=usage.get("completion_tokens", 0),
        text=text,
    )


def story(chance: random.Random, tokens: int, after: str = "") -> Json:
    """Sampled, so that it does not repeat itself and flatter speculation."""
    prompt = f"{after}\n\nWrite a long story about these: {filler(4, chance)}.".lstrip()
    return {
        "messages": [user(prompt)],
        "max_tokens": tokens,
        "temperature": 1.0,
        "seed": chance.getrandbits(31),
        "ignore_eos": True,
    }
