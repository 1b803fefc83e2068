"""Runs an engine without an actor, and transformers' `generate` beside it."""

import torch

from tandem.actors.chat.events import Finished
from tandem.actors.chat.request import ChatRequest, Sampling
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.settings import Settings
from tests.support.homes import with_kernels


def load(folder, home, **settings):
    return Checkpoint("model", folder, Settings(home=with_kernels(home), **{"precision": "fp32"} | settings)).load()


def answer(engine, model, chats, tokens=14):
    """For each chat, all its tokens and its usage."""
    requests = [ChatRequest(tuple(chat), sampling=Sampling(0.0), max_tokens=tokens, ignore_eos=True) for chat in chats]
    generations = [Generation(str(n), request, model) for n, request in enumerate(requests)]
    usage = {}
    for generation in generations:
        engine.add(generation)
    while engine.busy:
        for name, events in engine.step():
            assert isinstance(events, list), events
            if events and isinstance(events[-1], Finished):
                usage[name] = events[-1].usage
        assert engine.stats().cache_bytes <= engine.stats().cache_budget_bytes
    return [(generation.sequence.tokens, usage[generation.sequence.id]) for generation in generations]


def generated(plain, prompt, tokens=14, **inputs):
    options = {"do_sample": False, "min_new_tokens": tokens, "max_new_tokens": tokens}
    return plain.generate(torch.tensor([prompt]), **options, **inputs)[0].tolist()


def advance(generation, logits):
    draw = generation.draw(0)
    return generation.advance(draw.sampler.choose(logits, draw.allowed), lambda: logits)
