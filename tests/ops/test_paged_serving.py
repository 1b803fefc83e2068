"""A real model through `tandem serve` with paged attention, beside transformers."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from tests.support.server import SMALL, Server, user

pytestmark = pytest.mark.long

RAW = {"X-Tandem": "raw"}
SYSTEM = {"role": "system", "content": " ".join(f"Shelf {n} holds {n * 7} jars." for n in range(50))}
CHATS = [[SYSTEM, user(text)] for text in ("Name a river.", "What is on shelf 3?", "Write a poem.", "Count to ten.")]
FORM = {"type": "object", "properties": {"size": {"enum": ["small", "large"]}}, "required": ["size"]}


def generated(chats, tokens):
    tokenizer = AutoTokenizer.from_pretrained(SMALL)
    plain = AutoModelForCausalLM.from_pretrained(SMALL, dtype=torch.float32)
    for chat in chats:
        prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt", return_dict=True)
        written = plain.generate(**prompt, do_sample=False, max_new_tokens=tokens)[0, prompt["input_ids"].shape[1] :]
        yield tokenizer.decode(written, skip_special_tokens=True).strip()


def test_chats_a_grammar_a_seed_and_a_restart(tmp_path):
    flags = (tmp_path / "home", "--model", SMALL, "--precision", "fp32", "--deciders", "none")
    expected = list(generated(CHATS, 16))

    def words(chat, **fields):
        reply = server.chat(chat, RAW, **{"temperature": 0, "max_tokens": 16} | fields)
        return reply.json()["choices"][0]["message"]["content"].strip()

    with Server(*flags, TANDEM_PAGED_ATTENTION="1") as server, ThreadPoolExecutor() as pool:
        form = {"type": "json_schema", "json_schema": {"name": "jar", "schema": FORM | {"additionalProperties": False}}}
        held = pool.submit(words, CHATS[0], response_format=form, temperature=1, max_tokens=60)
        assert list(pool.map(words, CHATS)) == expected
        assert json.loads(held.result())["size"] in ("small", "large")
        seeded = [words(CHATS[2], temperature=1, top_p=0.9, seed=seed) for seed in (1, 1, 2)]
        assert seeded[0] == seeded[1] != seeded[2]
        logprobs = server.chat(CHATS[0], RAW, max_tokens=2, logprobs=True, top_logprobs=3).json()["choices"][0]
        assert len(logprobs["logprobs"]["content"][0]["top_logprobs"]) == 3
    with Server(*flags, TANDEM_PAGED_ATTENTION="1") as server:
        reply = server.chat(CHATS[1], RAW, temperature=0, max_tokens=16).json()
        assert reply["choices"][0]["message"]["content"].strip() == expected[1]
        assert reply["usage"]["prompt_tokens_details"]["cached_tokens"] >= 512
