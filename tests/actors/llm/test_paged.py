"""Paged attention gives what `generate` gives, with as many operations for many streams as for few."""

import threading
from copy import deepcopy
from dataclasses import replace

import pytest
import torch
from torch.nn.attention import varlen
from torch.utils._python_dispatch import TorchDispatchMode

from tandem.actors.chat.request import ChatMessage, ChatRequest, Sampling
from tandem.actors.errors import FailedError
from tandem.actors.llm.engine.generation import Generation
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.loading.checkpoint import Checkpoint
from tandem.actors.llm.loading.memory_plan import plan_memory
from tandem.actors.llm.runners import page_tables, paged_attention
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.choice import RunnerChoice
from tandem.actors.llm.runners.host_copies import HostCopies
from tandem.actors.llm.runners.paged import SPARE_TOKENS, PagedRunner
from tandem.actors.settings import GIB, Settings
from tests.actors.llm import test_disk_cache
from tests.actors.llm.test_families import CPU, served, two_turns
from tests.actors.llm.test_vision import showing
from tests.support.engine import answer, generated, load
from tests.support.models import ARCHITECTURES, save_tiny_model, tiny_model
from tests.support.seeing import SEEING_ARCHITECTURES, disc, save_seeing_model

PAGED = [name for name in ARCHITECTURES if not name.startswith(("qwen3_5", "lfm2", "gpt_oss"))]
TOKENS = list(range(100, 800))


def paged(plain):
    runner = RunnerChoice(plain.config, CPU, "fp32", None, is_paged=True).build(deepcopy(plain))
    with torch.inference_mode():
        for layer in runner.pool.layers:
            layer.fill_(torch.nan)  # so that a read of anything unwritten shows
    return runner


def last_logits(plain, tokens):
    return plain(torch.tensor([tokens]), logits_to_keep=1).logits[0]


@pytest.mark.parametrize("name", PAGED)
def test_output_equals_generate(name):
    plain = tiny_model(name)
    first, second = two_turns(served(plain, paged(plain)))
    for tokens, usage in first + second:
        assert tokens == generated(plain, tokens[: usage.prompt_tokens])
    for (_, before), (_, after) in zip(first, second, strict=True):
        assert after.cached_tokens >= before.prompt_tokens - 5


def logits_of_forks(runner):
    """Three sequences share pages. One is rewound into a shared page, and all are then read in one step."""
    trunk = runner.new_state()
    runner.run([Span(trunk, TOKENS[:600], 0)])
    whole, cut = runner.copy_state(trunk, 512), runner.copy_state(trunk, 530)
    runner.rewind(trunk, 255)
    runner.run([Span(trunk, [7, 8], 0)])
    got = runner.run([Span(trunk, [9], 1), Span(cut, [1, 2, 3], 1), Span(whole, TOKENS[:40], 1)])
    return got, [[*TOKENS[:255], 7, 8, 9], [*TOKENS[:530], 1, 2, 3], TOKENS[:512] + TOKENS[:40]]


@pytest.mark.parametrize("most_gathered", [65_536, 300])
@pytest.mark.parametrize("name", ["qwen3", "gemma4_text, with shared caches"])
def test_sequences_that_share_pages_never_see_each_others_tokens(name, most_gathered, monkeypatch):
    monkeypatch.setattr(page_tables, "MAX_GATHERED_TOKENS", most_gathered)
    plain = tiny_model(name)
    got, sequences = logits_of_forks(paged(plain))
    torch.testing.assert_close(got, torch.cat([last_logits(plain, one) for one in sequences]), atol=2e-4, rtol=1e-3)


def flash_on_a_cpu(query, key, value, cu_seq_q, cu_seq_k, max_q, max_k, is_causal, scale, window, *paging):
    """What FlashAttention documents for a paged cache. Its window is aligned at each sequence's last position."""
    enable_gqa, seqused_k, block_table, _ = paging
    assert {one.dtype for one in (cu_seq_q, cu_seq_k, seqused_k, block_table)} == {torch.int32}
    assert key.shape[1] % 256 == 0
    assert key.stride(-1) == value.stride(-1) == 1
    assert (max_q, max_k) == (cu_seq_q.diff().max(), seqused_k.max())
    parts = []
    for rows, length, pages in zip(query.split(cu_seq_q.diff().tolist()), seqused_k, block_table, strict=True):
        keys, values = (one[pages].flatten(0, 1)[:length].transpose(0, 1) for one in (key, value))
        distance = torch.arange(length - len(rows), length)[:, None] - torch.arange(length)
        mask = (distance >= -window[1]) & ((distance <= window[0]) | (window[0] < 0))
        attend = torch.nn.functional.scaled_dot_product_attention
        parts.append(attend(rows.transpose(0, 1), keys, values, mask, scale=scale, enable_gqa=enable_gqa))
    return torch.cat(parts, dim=1).transpose(0, 1), torch.empty(0), torch.empty(0)


@pytest.mark.parametrize("name", ["qwen3", "gemma3_text"])
def test_torchs_paged_kernel_is_given_the_right_tables(name, monkeypatch):
    calls = []
    monkeypatch.setattr(paged_attention, "reads_pages_in_place", lambda _: True)
    monkeypatch.setattr(
        varlen.torch.ops.torch_attn, "_varlen_attn", lambda *given: calls.append(1) or flash_on_a_cpu(*given)
    )
    plain = tiny_model(name)
    got, sequences = logits_of_forks(paged(plain))
    torch.testing.assert_close(got, torch.cat([last_logits(plain, one) for one in sequences]), atol=2e-4, rtol=1e-3)
    assert len(calls) == 3 * plain.config.num_hidden_layers


def test_a_prefix_is_held_once_and_pages_come_back():
    runner = paged(tiny_model("qwen3"))
    free = runner.pool.free_pages
    states = [runner.new_state()]
    runner.run([Span(states[0], TOKENS[:520], 0)])
    states += [runner.copy_state(states[0], 520) for _ in range(4)]
    assert free - runner.pool.free_pages == 2 + len(states)
    states.clear()
    assert runner.pool.free_pages == free


def test_a_full_pool_is_named_and_recovers():
    runner = paged(tiny_model("qwen3"))
    hog = runner.new_state()
    runner.reserve(hog, SPARE_TOKENS)
    with pytest.raises(FailedError, match="no free page"):
        runner.run([Span(runner.new_state(), [1], 1)])
    runner.rewind(hog, 0)
    assert len(runner.run([Span(runner.new_state(), [1], 1)])) == 1


def test_the_schedulers_budget_keeps_chats_within_the_pool():
    plain = tiny_model("qwen3")
    runner = paged(plain)
    hog = runner.new_state()
    runner.reserve(hog, SPARE_TOKENS - 5 * 256)
    model = replace(served(plain, runner), cache_bytes=runner.state_bytes(4 * 256))
    chats = [[test_disk_cache.SYSTEM, ChatMessage("user", f"Count from {n}.")] for n in range(6)]
    for tokens, usage in answer(Engine(model, batch_size=6), model, chats, 4):
        assert tokens == generated(plain, tokens[: usage.prompt_tokens], 4)


class Counting(TorchDispatchMode):
    count = 0

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        self.count += 1
        return operation(*args, **kwargs or {})


def operations_of_a_decode_step(plain, runner, streams):
    model = served(plain, runner)
    engine = Engine(model, batch_size=streams, chunk_tokens=4096)
    for n in range(streams):
        sampling = Sampling(0.7 * (n % 2), top_p=0.9, repetition_penalty=1.1, presence_penalty=0.5, seed=n)
        chat = (ChatMessage("user", "Go on. " * (1 + n % 4)),)
        engine.add(Generation(str(n), ChatRequest(chat, sampling=sampling, ignore_eos=True), model))
    engine.step()
    with Counting() as counting:
        outputs = engine.step()
    assert [type(events) for _, events in outputs] == [list] * streams
    return counting.count


@pytest.mark.parametrize("name", ["smollm3", "qwen3_moe", "gemma4_text, with shared caches", "phi3, with LongRoPE"])
def test_a_step_has_no_more_operations_for_more_streams(name):
    plain = tiny_model(name)
    assert len({operations_of_a_decode_step(plain, paged(plain), streams) for streams in (4, 24)}) == 1


def test_the_count_shows_a_loop_over_streams():
    plain = tiny_model("smollm3")
    runner = RunnerChoice(plain.config, CPU, "fp32", None).build(plain)
    assert operations_of_a_decode_step(plain, runner, 8) > operations_of_a_decode_step(plain, runner, 4)


@pytest.mark.parametrize("kind", [kind for kind in SEEING_ARCHITECTURES if "gemma3" in kind or "qwen3_vl" in kind])
def test_images_are_seen_as_without_pages(kind, home, tmp_path):
    folder = save_seeing_model(kind, tmp_path / "model")
    chats = [[showing(disc("red"), disc("blue", (128, 160)))], [ChatMessage("user", "Hello.")]]
    models = [load(folder, home, paged_attention=is_paged, disk_cache_gib=0) for is_paged in (False, True)]
    assert isinstance(models[1].runner, PagedRunner)
    plain, with_pages = (answer(Engine(model, batch_size=2, chunk_tokens=11), model, chats, 6) for model in models)
    assert with_pages == plain


def test_the_first_token_does_not_wait_for_the_disks_copy(home, tmp_path, monkeypatch):
    folder = save_tiny_model("gemma4_text", tmp_path / "model", test_disk_cache.TEMPLATE)
    chat = [test_disk_cache.SYSTEM, ChatMessage("user", "Hello.")]
    is_answered, later, waits = threading.Event(), HostCopies.later, []

    def slowly(copies, content):
        fetch = later(copies, content)
        return lambda: waits.append(is_answered.wait(20)) or fetch()

    monkeypatch.setattr(HostCopies, "later", slowly)
    model = load(folder, home, paged_attention=True)
    ((cold, _),) = answer(Engine(model, batch_size=1), model, [chat], 4)
    with torch.inference_mode():
        for layer in model.runner.pool.layers:
            layer.fill_(torch.nan)  # as if other chats had the pages by now
    is_answered.set()
    model.disk.flush()
    assert set(waits) == {True}

    for is_paged in (True, False):  # the other layout must not read these files
        model = load(folder, home, paged_attention=is_paged)
        ((warm, usage),) = answer(Engine(model, batch_size=1), model, [chat], 4)
        assert warm == cold
        assert (usage.prompt_tokens - usage.cached_tokens <= 64) == is_paged


@pytest.mark.parametrize(
    ("name", "settings", "is_paged"),
    [
        ("qwen3", {"precision": "fp32"}, False),
        ("qwen3", {"precision": "fp32", "paged_attention": True}, True),
        ("qwen3", {"precision": "int8", "paged_attention": True}, False),
        ("qwen3_5_text", {"precision": "fp32", "paged_attention": True}, False),
    ],
)
def test_pages_are_used_only_when_asked_for_and_have_their_line_in_the_plan(name, settings, is_paged, home, tmp_path):
    checkpoint = Checkpoint(name, save_tiny_model(name, tmp_path / "model"), Settings(home=home, **settings))
    plan = checkpoint.plan
    assert checkpoint.choice.is_paged == (plan.paging_bytes > SPARE_TOKENS * plan.token_bytes) == is_paged
    assert plan.claim_bytes > plan.weight_bytes + plan.cache_bytes + plan.paging_bytes


@pytest.mark.parametrize(("name", "has_graphs"), [("qwen3", True), ("qwen3_moe", False)])
def test_graphs_have_their_line_in_the_plan(name, has_graphs, home, tmp_path):
    settings = Settings(home=home, precision="bf16")
    checkpoint = Checkpoint(name, save_tiny_model(name, tmp_path / "model"), settings)
    on_a_card = replace(checkpoint.choice, device=torch.device("cuda"))
    assert bool(plan_memory(checkpoint.weights, on_a_card, settings, 8 * GIB).graph_bytes) == has_graphs
