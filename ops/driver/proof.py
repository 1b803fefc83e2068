"""A model's proof that it can be the default: a sane perplexity, a clean end of turn, and a tool call and its result.

It runs in a process of its own, before the server, so no client meets a model that fails.
"""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import httpx

from tandem.actors.chat.events import Delta, Finished, joined_calls
from tandem.actors.chat.request import Json, new_call_id
from tandem.actors.errors import StartupError, TandemError
from tandem.actors.llama_cpp.actor import LlamaCppActor
from tandem.actors.messages.llm import Generate
from tandem.actors.messages.model import Load
from tandem.actors.settings import Settings
from tandem.api.wire.openai_chat.body import ChatBody
from tandem.api.wire.openai_chat.client_request import read_request

MAX_PERPLEXITY = 1_000  # SmolLM3-3B has 56, and random weights have hundreds of thousands
MAX_PROOF_S = 1_800  # with the packing of the weights, on a slow board

_OPTIONS: Json = {
    "model": "tandem",
    "temperature": 0,
    "max_tokens": 128,
    "chat_template_kwargs": {"enable_thinking": False},
}
_CITY = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
_WEATHER = {"name": "get_weather", "description": "Gives the weather in a city now.", "parameters": _CITY}


@dataclass(frozen=True, slots=True)
class Reply:
    words: str
    calls: list[Json]  # each with its `name` and `arguments`
    reason: str


Ask = Callable[[Json], Awaitable[Reply]]


async def converse(ask: Ask) -> None:
    """Raises StartupError with what the model has failed to do."""
    greeting = await ask({"messages": [{"role": "user", "content": "Say hello in one short sentence."}]})
    if greeting.reason != "stop" or not greeting.words.strip() or "<|" in greeting.words:
        raise StartupError("It does not end its turn cleanly.")
    question: Json = {"role": "user", "content": "Use your tool to find the weather in Oslo."}
    tools = [{"type": "function", "function": _WEATHER}]
    calls = (await ask({"messages": [question], "tools": tools})).calls
    if [call["name"] for call in calls] != [_WEATHER["name"]] or "Oslo" not in calls[0]["arguments"]:
        raise StartupError("It does not make a simple tool call.")
    call_id = new_call_id()
    made = {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": calls[0]}]}
    result = {"role": "tool", "tool_call_id": call_id, "content": "It is 17 degrees, and dry."}
    answer = await ask({"messages": [question, made, result], "tools": tools})
    if answer.reason != "stop" or "17" not in answer.words:
        raise StartupError("It does not answer from a tool's result.")


async def _on_tandems_engine(name: str, settings: Settings) -> Ask:
    from tandem.actors.llm.actor import LlmActor  # the driver is spared torch

    actor = LlmActor(name, settings, {})
    await actor.receive(Load())

    async def ask(chat: Json) -> Reply:
        body = chat | _OPTIONS
        message = Generate(new_call_id(), read_request(ChatBody.model_validate(body), body))
        events = [event async for batch in actor.receive(message) for event in batch]
        deltas = [event for event in events if isinstance(event, Delta)]
        calls = [{"name": call.name, "arguments": call.arguments} for call in joined_calls(deltas)]
        reason = next(event.reason for event in events if isinstance(event, Finished))
        return Reply("".join(delta.content for delta in deltas), calls, reason)

    return ask


async def _on_llama_cpp(name: str, settings: Settings) -> Ask:
    info = await LlamaCppActor(name, settings, {}).receive(Load())
    client = httpx.AsyncClient(transport=httpx.AsyncHTTPTransport(uds=info.socket), timeout=None)

    async def ask(chat: Json) -> Reply:
        response = await client.post("http://localhost/v1/chat/completions", json=chat | _OPTIONS)
        (choice,) = response.raise_for_status().json()["choices"]
        calls = [call["function"] for call in choice["message"].get("tool_calls") or ()]
        return Reply(choice["message"]["content"] or "", calls, choice["finish_reason"])

    return ask


def prove(settings: Settings) -> None:
    """Of their model, on their engine. Raises StartupError with the cause."""
    strict = settings.model_copy(update={"max_perplexity": MAX_PERPLEXITY})
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=pickle.dumps(strict), capture_output=True, timeout=MAX_PROOF_S)
    except subprocess.TimeoutExpired:
        raise StartupError(f"Its check did not end in {MAX_PROOF_S // 60} minutes.") from None
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise StartupError(last_line if done.returncode == 1 else "Its check died; the machine may be out of memory.")


async def _main(settings: Settings) -> None:
    load = _on_llama_cpp if settings.engine == "llama.cpp" else _on_tandems_engine
    try:
        await converse(await load(str(settings.model), settings))
    except TandemError as error:
        print(error.message.partition(". ")[0].removesuffix(".") + ".", file=sys.stderr, flush=True)  # without advice
        os._exit(1)
    os._exit(0)  # the decode thread, and llama-server, end with the process


if __name__ == "__main__":
    asyncio.run(_main(pickle.load(sys.stdin.buffer)))
