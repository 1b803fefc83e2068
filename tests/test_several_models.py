"""A server with models that it was not started with: in Ollama's store, in a folder, and under aliases."""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import ollama
import psutil
import pytest
from huggingface_hub import snapshot_download
from sentence_transformers import CrossEncoder, SentenceTransformer

from tandem.actors import machine
from tandem.actors.settings import GIB
from tests.support.gguf_files import save_gguf
from tests.support.models import tiny_model
from tests.support.server import ADMIN, Server, eventually, tandem, user
from tests.support.stores import add_to_ollama

EMBEDDER, RERANKER = "intfloat/e5-small-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
MODELFILE = {"system": b"Talk like a pirate.", "params": b'{"top_k": 7, "stop": ["<|im_end|>", "Arr"], "num_gpu": 1}'}
PAGE = "https://notes.example"
TEXTS = ["The cat sleeps.", "Zürich liegt am See.", "A much longer text about trains. " * 20]


def downloaded(name):
    return snapshot_download(name, allow_patterns=["*.json", "*.txt", "model.safetensors"], ignore_patterns=["o*/*"])


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    (root / "own").mkdir()
    save_gguf(tiny_model("llama"), root / "own/dense.gguf", lambda _: "Q8_0")
    save_gguf(tiny_model("qwen2"), root / "own/third.gguf", lambda _: "Q8_0")
    sparse = save_gguf(tiny_model("qwen3_moe"), root / "sparse.gguf", lambda _: "Q8_0")
    add_to_ollama(root / "ollama", "library/sparse/1b", model=sparse.read_bytes(), **MODELFILE)
    return root


def server_on(files, home, **environment):
    stores = {"OLLAMA_MODELS": str(files / "ollama"), "TANDEM_MODEL_STORES": "ollama"}
    flags = ("--model", "dense", "--model-folders", files / "own", "--deciders", "none")
    return Server(home, *flags, **stores, **environment)


@pytest.fixture(scope="module")
def server(files):
    tables = {"vectors": downloaded(EMBEDDER), "ranker": downloaded(RERANKER), "sparse:1b": {"context": 256}}
    tables["editor"] = {"model": "tandem", "system": "Correct the spelling, and change nothing else.", "num_predict": 3}
    with server_on(files, files / "home", TANDEM_MODELS=json.dumps(tables), TANDEM_ALLOW_ORIGIN=PAGE) as running:
        yield running


def states(server):
    return {model["name"]: model["state"] for model in server.read("models")["models"]}


def test_a_model_is_listed_loaded_by_a_chat_and_unloaded(server):
    client = ollama.Client(server.url)
    listed = {model.model: model for model in client.list().models}
    assert set(listed) == {"tandem", "editor", "dense", "third", "sparse:1b", "vectors"}
    assert (listed["sparse:1b"].details.family, listed["sparse:1b"].details.quantization_level) == ("qwen3moe", "Q8_0")
    assert client.show("vectors").capabilities == ["embedding"]
    assert client.chat("dense", [user("Hi.")], options={"num_predict": 2}).eval_count == 2
    assert [model.model for model in client.ps().models] == ["tandem"]

    assert server.chat("Hi.", model="sparse:1b", max_tokens=3).json()["model"] == "sparse:1b"
    assert {model.model: model.context_length for model in client.ps().models} == {"tandem": 2048, "sparse:1b": 256}
    assert client.show("sparse:1b").modelinfo["qwen3moe.context_length"] == 256
    assert client.show("sparse:1b").parameters == 'top_k 7\nstop "Arr"'
    assert server.http.post("/api/show", json={"model": "sparse:1b"}).json()["system"] == "Talk like a pirate."
    process = psutil.Process(server.actor("model/sparse:1b")["pid"])
    client.chat("sparse:1b", [user("Hi.")], options={"num_predict": 1}, keep_alive="0.2s")
    eventually(lambda: not process.is_running())
    assert server.chat("Hi.", model="vectors").status_code == 400


def test_a_model_of_ones_own_shares_the_served_models_weights(server):
    plain = server.chat("Hi.", max_tokens=1).json()["usage"]
    own = server.chat("Hi.", model="editor", ignore_eos=True).json()["usage"]
    assert own["prompt_tokens"] != plain["prompt_tokens"]
    assert own["completion_tokens"] == 3
    assert server.actor("model/editor") is None


def test_the_served_model_is_unloaded_only_after_its_chat_and_comes_back_for_the_next(server):
    body = {"messages": [user("Hi.")], "max_tokens": 1500, "ignore_eos": True, "stream": True}
    with server.http.stream("POST", "/v1/chat/completions", json=body) as reply:
        server.admin.post("/v1/conductor/models/unload", json={"name": "dense"}).raise_for_status()
        assert '"finish_reason":"length"' in reply.read().decode()
    assert (states(server)["tandem"], server.http.get("/ready").status_code) == ("unloaded", 200)
    assert server.chat("Hi.", model="gpt-4o", max_tokens=1).status_code == 200


def test_embeddings_and_scores_are_those_of_sentence_transformers(server):
    expected = SentenceTransformer(downloaded(EMBEDDER)).encode(TEXTS)
    served = [entry.embedding for entry in server.sdk.embeddings.create(model="vectors", input=TEXTS).data]
    assert np.abs(expected - served).max() < 1e-4
    assert server.http.post("/v1/embeddings", json={"model": "vectors", "input": "a b " * 400}).status_code == 400
    assert len(ollama.Client(server.url).embed("vectors", ["", "a b " * 9000]).embeddings[1]) == 384

    (short,) = server.sdk.embeddings.create(model="vectors", input=TEXTS[0], dimensions=64).data
    assert np.abs(expected[0, :64] / np.linalg.norm(expected[0, :64]) - short.embedding).max() < 1e-4
    assert ollama.Client(server.url).generate("vectors", keep_alive=0).done_reason == "unload"
    assert states(server)["vectors"] == "unloaded"

    logits = CrossEncoder(downloaded(RERANKER)).predict([("Where is the lake?", text) for text in TEXTS])
    scores = 1 / (1 + np.exp(-logits))
    body = {"query": "Where is the lake?", "documents": TEXTS, "top_n": 2, "return_documents": True}
    results = server.http.post("/v2/rerank", json=body).json()["results"]
    assert [result["document"]["text"] for result in results] == [TEXTS[index] for index in np.argsort(-scores)[:2]]
    assert all(abs(result["relevance_score"] - scores[result["index"]]) < 1e-4 for result in results)


def test_a_page_can_chat_only_from_an_origin_that_the_owner_has_named(server):
    asked = {"Origin": PAGE, "Access-Control-Request-Headers": "x-stainless-os"}
    assert server.http.options("/api/chat", headers=asked).headers["access-control-allow-headers"] == "x-stainless-os"
    assert server.chat("Hi.", {"Origin": PAGE}, max_tokens=1).headers["access-control-allow-origin"] == PAGE
    assert server.http.post("/api/create", json={}, headers={"Origin": PAGE}).status_code == 403
    assert "--allow-origin http://localhost:3000" in server.chat("Hi.", {"Origin": "http://localhost:3000"}).text


def test_status_logs_and_stop(server):
    def command(*words):
        return tandem(*words, "--home", server.home, TANDEM_ADMIN_TOKEN=ADMIN)

    report = json.loads(command("status", "--json").stdout)
    assert (report["pid"], report["url"], report["not_ready"]) == (server.process.pid, server.url, [])
    assert f"Ready at {server.url}" in command("logs", "-n", "500").stdout
    processes = server.processes()[1:]
    assert command("stop").returncode == 0
    assert server.process.wait(10) == 0
    eventually(lambda: not any(process.is_running() for process in processes))
    (server.home / "server.pid").write_text(str(os.getpid()))  # the number has passed to another process
    assert "No server runs" in command("stop").stdout
    assert command("status").returncode == 1


@pytest.mark.long
def test_three_models_take_turns_in_the_memory_of_two(files, tmp_path):
    claim_gib, beside_gib = 2.75, 0.7  # of each model; and of Ray and the other actors
    room_gib = 2.5 * claim_gib
    names = ["dense", "third", "sparse:1b"]
    environment = {
        "TANDEM_MEMORY_FLOOR_GIB": str(machine.free_bytes() / GIB - beside_gib - room_gib),
        "TANDEM_MODELS": json.dumps({name: {"cache_gib": 2} for name in names}),
    }
    with server_on(files, tmp_path / "home", **environment) as server, ThreadPoolExecutor(24) as pool:
        replies = [pool.submit(server.chat, f"Hi {n}.", model=names[n % 3], max_tokens=4) for n in range(200)]
        most_loaded = 0
        while not all(reply.done() for reply in replies):
            models = server.read("models")["models"]
            most_loaded = max(most_loaded, sum(model["state"] == "ready" for model in models))
            assert sum(model["claim_bytes"] or 0 for model in models) <= room_gib * GIB
            assert all((model["resident_bytes"] or 0) <= (model["claim_bytes"] or 0) for model in models)
            time.sleep(0.5)
        assert [reply.result().text for reply in replies if reply.result().status_code != 200] == []
        assert most_loaded == 2
        with_weights = [process for process in server.processes() if "libtorch" in str(process.memory_maps())]
        assert len(with_weights) == 2
        processes = server.processes()
    eventually(lambda: not any(process.is_running() for process in processes))


@pytest.mark.long
def test_ready_says_so_when_the_served_model_cannot_be_loaded_again(tmp_path):
    file = save_gguf(tiny_model("llama"), tmp_path / "dense.gguf", lambda _: "Q8_0")
    with Server(tmp_path / "home", "--model", file, "--deciders", "none") as server:
        server.admin.post("/v1/conductor/models/unload", json={"name": "tandem"}).raise_for_status()
        eventually(lambda: states(server)["tandem"] == "unloaded")
        whole = file.read_bytes()
        file.write_bytes(whole[:1000])
        assert server.chat("Hi.", max_tokens=1).status_code >= 500
        ready = server.http.get("/ready")
        assert (ready.status_code, "dense.gguf" in ready.text) == (503, True)
        file.write_bytes(whole)
        eventually(lambda: server.chat("Hi.", max_tokens=1).status_code == 200, 90)
        assert server.http.get("/ready").status_code == 200
