"""Scripted servers in the shapes of llama.cpp, Ollama and vLLM, whose model prefers some answers to others."""

import json
import re
from itertools import takewhile
from urllib.parse import urlsplit

from tandem.actors.chat.templates.source import TemplateSource
from tandem.actors.chat.templates.traits import Renderer
from tests.support.backend import Backend, Handler
from tests.support.templates import TEMPLATES

PROGRAMS = ("llama.cpp", "Ollama", "vLLM")
OPENING = "<|im_start|>assistant\n"


def tokens_of(text):
    return re.findall(r"<[/|]?\w+\|?>|\w+|.", text, re.DOTALL)


class RawHandler(Handler):
    def do_GET(self):
        engine = self.server
        entry = {"id": "m", "owned_by": {"llama.cpp": "llamacpp", "vLLM": "vllm"}.get(engine.program, "library")}
        pages = {
            "llama.cpp": {
                "/props": {"chat_template": engine.template, "default_generation_settings": {"n_ctx": 4096}},
                "/slots": [],
            },
            "Ollama": {"/api/ps": {"models": []}, "/api/version": {"version": "0.24.0"}},
            "vLLM": {"/tokenizer_info": {"chat_template": engine.template}},
        }[engine.program] | {"/v1/models": {"data": [entry]}}
        page = (pages | engine.pages).get(urlsplit(self.path).path)
        self.send_json(engine.status or (404 if page is None else 200), page)

    def do_POST(self):
        engine = self.server
        if self.path == "/v1/chat/completions":
            return super().do_POST()
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/tokenize":
            text = body.get("content", body.get("prompt"))
            text = (
                Renderer(TemplateSource(engine.own_template or engine.template))(body["messages"], [])
                if text is None
                else text
            )
            counts = {"count": len(tokens_of(text)), "max_model_len": engine.context}
            return self.send_json(200, {"tokens": tokens_of(text)} | (counts if engine.program == "vLLM" else {}))
        if self.path == "/apply-template":
            render = Renderer(TemplateSource(engine.own_template or engine.template))
            return self.send_json(200, {"prompt": render.tried(body["messages"], **engine.template_options)})
        if self.path == "/api/show":
            keys = {"tokenizer.ggml.tokens": engine.controls, "tokenizer.ggml.token_type": [3] * len(engine.controls)}
            return self.send_json(200, {"template": engine.template, "model_info": keys} | engine.shown)
        engine.runs.append(body)
        return self.complete(body)

    def complete(self, body):
        engine = self.server
        read = len(tokens_of(body["prompt"]))
        limit = body.get("n_predict") or body.get("options", {}).get("num_predict") or -1
        if engine.program == "vLLM":
            limit = 16 if body.get("max_tokens") is None else body["max_tokens"]
            if read + limit > engine.context:
                said = f"This model's maximum context length is {engine.context} tokens. However, you requested {limit}"
                return self.send_json(400, {"error": {"message": f"{said} output tokens"}})
        written = body["prompt"].rpartition(OPENING)[2]
        rests = [tokens_of(answer[len(written) :]) for answer in engine.answers if answer.startswith(written)]
        if not body.get("stream"):
            return self.send_candidates([rest[0] for rest in rests if rest])
        rest = rests[0] if rests else []
        if engine.program == "Ollama":  # a request's stop words replace the Modelfile's
            stops = body["options"].get("stop", re.findall(r'"(.*)"', engine.shown.get("parameters", "")))
            rest = list(takewhile(lambda token: token not in stops, rest))
        is_cut = 0 < limit <= len(rest)
        return self.send_tokens(rest[:limit] if is_cut else rest, read, is_cut)

    def send_candidates(self, tokens):
        first = [{"top_logprobs": [{"token": token} for token in tokens]}]
        by_token = {token: -tokens.index(token) for token in reversed(tokens)}
        replies = {
            "llama.cpp": {"completion_probabilities": first},
            "Ollama": {"logprobs": first},
            "vLLM": {"choices": [{"logprobs": {"top_logprobs": [by_token]}}]},
        }
        self.send_json(200, replies[self.server.program])

    def send_tokens(self, tokens, read, is_cut):
        self.send_deltas()
        reason = "length" if is_cut else "stop"
        size = self.server.tokens_in_a_piece
        starts = range(0, len(tokens), size)
        pieces = [("".join(tokens[start : start + size]), min(start + size, len(tokens)), False) for start in starts]
        for text, count, is_last in [*pieces, *[("", len(tokens), True)] * (not self.server.breaks_off)]:
            if self.server.program == "Ollama":
                last = {"done_reason": reason, "eval_count": count, "prompt_eval_count": read} if is_last else {}
                self.wfile.write(json.dumps({"response": text, "done": is_last} | last).encode() + b"\n")
            elif self.server.program == "vLLM":
                choice = {"text": text, "finish_reason": reason if is_last else None}
                self.send_event({"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": count}})
            else:
                counts = {"tokens_predicted": count, "tokens_evaluated": read}
                self.send_event({"content": text, "stop": is_last, "stop_type": "limit" if is_cut else "eos"} | counts)


class RawEngine(Backend):
    def __init__(self):
        super().__init__()
        self.RequestHandlerClass = RawHandler

    def reset(self, program="llama.cpp"):
        super().reset()
        self.program, self.template, self.own_template = program, TEMPLATES["hermes"] + "{# <think> #}", None
        self.pages, self.shown, self.controls = {}, {}, ["<|im_start|>", "<|im_end|>"]
        self.template_options, self.tokens_in_a_piece, self.context = {}, 1, 100_000
        self.answers, self.runs, self.breaks_off = ["Done."], [], False
