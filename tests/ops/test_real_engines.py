"""The real llama.cpp and Ollama: behind Tandem, and llama.cpp as its child. Each runs with only loopback."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from tandem.ops.launch import free_port
from tests.support.agents import run_on_loopback
from tests.support.server import SMALL, Server, assistant, eventually, tool, user

pytestmark = pytest.mark.long

STORY = " ".join(f"Fact {number} is that the sea is {number} miles away." for number in range(30))
SCHEMA = {
    "type": "object",
    "properties": {"city": {"enum": ["Tromsø", "東京"]}, "days": {"type": "integer", "maximum": 9}},
}
SCHEMA["required"] = ["city", "days"]
GREEDY = {"temperature": 0, "max_tokens": 60}


@pytest.fixture(scope="module")
def gguf_file(tmp_path_factory):
    import torch
    from transformers import AutoModelForCausalLM

    from tandem.actors.hub import model_folder
    from tests.support.gguf_files import save_gguf

    with torch.no_grad():
        model = AutoModelForCausalLM.from_pretrained(model_folder(SMALL), dtype=torch.float32).requires_grad_(False)
        return save_gguf(model, tmp_path_factory.mktemp("gguf") / "small.gguf", lambda _: "Q8_0")


@contextmanager
def running(command, url, **environment):
    with subprocess.Popen(list(map(str, command)), env=os.environ | environment, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: httpx.get(url).is_success, 120)
            yield
        finally:
            process.terminate()


def words_of(reply):
    return reply.raise_for_status().json()["choices"][0]["message"]["content"]


def check_steering(server, *, counts_its_cache):
    eventually(lambda: "steered on" in server.log.read_text())
    assert "Paris" in words_of(server.chat("What is the capital of France?", **GREEDY))
    begun = [user("Count to five."), assistant("1, 2,")]
    assert words_of(server.chat(begun, **GREEDY)).startswith(" 3")

    shape = {"type": "json_schema", "json_schema": {"name": "trip", "schema": SCHEMA}}
    trip = json.loads(words_of(server.chat("Plan 30 days in Paris.", response_format=shape, **GREEDY)))
    assert (trip["city"] in ("Tromsø", "東京"), trip["days"] <= 9) == (True, True)

    weather = {"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}
    offered = {"tools": [tool("sing"), weather], "tool_choice": weather, "temperature": 0}
    history = [user(f"{STORY} Tell me a joke.")]
    first = server.chat(history, **offered).json()
    (call,) = first["choices"][0]["message"]["tool_calls"]
    assert json.loads(call["function"]["arguments"]).keys() == {"city", "days"}
    history += [first["choices"][0]["message"], {"role": "tool", "tool_call_id": call["id"], "content": "Rain."}]
    usage = server.chat(history, **offered).json()["usage"]
    if counts_its_cache:
        assert usage["prompt_tokens_details"]["cached_tokens"] >= first["usage"]["prompt_tokens"]

    body = {"model": "tandem", "messages": [user(STORY)], "max_tokens": 0}
    read = server.http.post("/v1/messages", json=body, headers={"X-Tandem": "raw"}).json()["usage"]
    if counts_its_cache:
        counted = server.http.post("/v1/messages/count_tokens", json=body).json()["input_tokens"]
        assert counted == read["input_tokens"] + read["cache_read_input_tokens"]
    assert server.chat(STORY * 12).json()["error"]["code"] == "context_length_exceeded"
    scored = server.chat("Hello.", logprobs=True, **GREEDY).json()  # by the chat route
    assert scored["choices"][0]["logprobs"]["content"]


def behind_llama_cpp(file, home):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        running(["llama-server", "--model", file, "--port", port, "--ctx-size", 2048], f"{url}/health"),
        Server(home, "--backend", f"up={url}", "--model", "backend:up/small.gguf", "--deciders", "none") as server,
    ):
        check_steering(server, counts_its_cache=True)


def behind_ollama(file, home):
    host = f"127.0.0.1:{free_port()}"
    modelfile = home.with_name("Modelfile")
    modelfile.write_text(f"FROM {file}\n")
    with running(["ollama", "serve"], f"http://{host}", OLLAMA_HOST=host):
        subprocess.run(
            ["ollama", "create", "small", "-f", modelfile],
            env=os.environ | {"OLLAMA_HOST": host},
            check=True,
            capture_output=True,
        )
        flags = ["--backend", f"up=http://{host}", "--model", "backend:up/small", "--context", 2048]
        with Server(home, *flags, "--deciders", "none") as server:
            check_steering(server, counts_its_cache=False)


def as_a_child(file, home):
    def children():
        return [
            one
            for one in psutil.process_iter(["name", "cmdline"])
            if one.info["name"] == "llama-server" and file in (one.info["cmdline"] or ())
        ]

    def tokens_read_so_far():
        """By llama-server's own count, which Tandem shows to no caller."""
        with httpx.Client(transport=httpx.HTTPTransport(uds=children()[0].cmdline()[-1])) as child:
            metrics = child.get("http://localhost/metrics").text
        return float(re.search(r"^llamacpp:prompt_tokens_total (.+)", metrics, re.MULTILINE)[1])

    flags = ["--model", file, "--engine", "llama.cpp", "--context", 2048, "--deciders", "self"]
    with Server(home, *flags, LLAMA_ARG_ENDPOINT_METRICS="1") as server:
        check_steering(server, counts_its_cache=True)

        def tokens_read(caller):
            before = tokens_read_so_far()
            words_of(server.chat(STORY, user=caller, temperature=0, max_tokens=1))
            return tokens_read_so_far() - before

        assert [tokens_read(caller) > 300 for caller in ("ann", "ann", "bo", "ann")] == [True, False, True, False]
        question = {"question": "Is this about the sea?", "texts": ["The tide is high."]}
        assert server.admin.post("/v1/laya/ask", json=question).is_success
        for harmed, number in (("child", signal.SIGKILL), ("child", signal.SIGSTOP), ("actor", signal.SIGKILL)):
            (before,) = children()
            os.kill(before.pid if harmed == "child" else server.actor("llm")["pid"], number)
            assert server.chat("Hello.", **GREEDY).status_code in (200, 503)
            eventually(lambda gone=before: not gone.is_running() and server.chat("Hello.", **GREEDY).is_success, 120)
        (last,) = children()
        socket = Path(last.cmdline()[-1])
        assert list(socket.parents[1].glob("llama-*")) == [socket.parent]
        server.process.kill()
        eventually(lambda: not children() and not socket.parent.exists())


CASES = {"behind_llama_cpp": "llama-server", "behind_ollama": "ollama", "as_a_child": "llama-server"}


@pytest.mark.parametrize("case", CASES)
def test_a_real_engine(case, gguf_file, tmp_path):
    if not shutil.which(CASES[case]):
        pytest.skip(f"{CASES[case]} is not installed, and there is no micromamba to get it with")
    run_on_loopback(sys.executable, __file__, case, gguf_file, home=tmp_path, with_agents=False)


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2], Path.home() / "tandem")
