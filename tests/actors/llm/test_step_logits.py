"""Choosing a step's tokens together on the device gives those that each sampler gives alone."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from tandem.actors.chat.request import Sampling
from tandem.actors.llm.sampling.device_logits import DeviceLogits
from tandem.actors.llm.sampling.sampler import Sampler
from tandem.actors.llm.sampling.step_logits import Draw, HostLogits

SIZE = 2_000
SAMPLINGS = [
    Sampling(0.0),
    Sampling(0.0, repetition_penalty=1.5, frequency_penalty=2.0),
    Sampling(1.0),
    Sampling(0.001),
    Sampling(0.7, top_p=0.9),
    Sampling(0.7, top_p=0.0),
    Sampling(1.5, top_k=20),
    Sampling(1.5, top_k=-1, top_p=1.0),
    Sampling(2.0, top_k=10 * SIZE, min_p=0.2),
    Sampling(0.8, top_k=40, top_p=0.8, min_p=0.05),
    Sampling(1.0, min_p=0.1, presence_penalty=1.5, logit_bias=((3, 9.0), (4, -100.0))),
    Sampling(1.0, top_p=0.95, repetition_penalty=1.3),
]


def tokens_chosen(step_logits, masked_share):
    random = np.random.default_rng(0)
    samplers = [Sampler(replace(one, seed=n), range(0, SIZE, 3)) for n, one in enumerate(SAMPLINGS)]
    steps = []
    for _ in range(40):
        logits = torch.from_numpy(3 * random.standard_normal((len(samplers), SIZE), np.float32))
        masks = [random.random(SIZE) < 0.02 if random.random() < masked_share else None for _ in samplers]
        draws = [Draw(len(samplers) - 1 - n, *pair) for n, pair in enumerate(zip(samplers, masks, strict=True))]
        steps.append(step_logits(logits).choose(draws))
        for draw, token in zip(draws, steps[-1], strict=True):
            assert draw.allowed is None or draw.allowed[token]
            draw.sampler.record(token)
    return steps


@pytest.mark.parametrize("masked_share", [0, 0.5])
def test_a_seed_gives_the_same_tokens(masked_share):
    assert tokens_chosen(DeviceLogits, masked_share) == tokens_chosen(HostLogits, masked_share)


@pytest.mark.parametrize("step_logits", [HostLogits, DeviceLogits])
@pytest.mark.parametrize("sampling", [Sampling(0.0), Sampling(1.0, top_p=0.5)])
def test_a_row_that_is_no_numbers_spoils_no_other(step_logits, sampling):
    logits = torch.tensor([[0.0, torch.nan, 0.0], [0.0, 0.0, 50.0], [torch.inf, 0.0, 0.0]])
    assert step_logits(logits).choose([Draw(row, Sampler(sampling, []), None) for row in range(3)]) == [None, 2, None]


def test_the_highest_draw_takes_no_forbidden_token(monkeypatch):
    monkeypatch.setattr(Sampler, "draw", lambda _: 1 - 2**-53)
    draw = Draw(0, Sampler(Sampling(1.0), []), np.array([True, True, False]))
    assert DeviceLogits(torch.zeros(1, 3)).choose([draw]) == [1]
