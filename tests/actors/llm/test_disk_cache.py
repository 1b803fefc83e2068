"""Prompts that survive a restart."""

import os
import time
from datetime import datetime
from types import SimpleNamespace

import pytest

from tandem.actors.chat.request import ChatMessage, ChatRequest
from tandem.actors.chat.templates import heads
from tandem.actors.llm.cache.disk_folder import DiskFolder
from tandem.actors.llm.engine.step import Engine
from tandem.actors.llm.loading import quality
from tests.support.engine import answer, load
from tests.support.models import save_tiny_model

TEMPLATE = (
    "Today: {{ strftime_now('%d %B %Y') }}"
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
SYSTEM = ChatMessage("system", " ".join(f"Rule {number} holds." for number in range(150)))
CHAT = [SYSTEM, ChatMessage("user", "Go on.")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_tiny_model("qwen3", tmp_path_factory.mktemp("model"), TEMPLATE)


@pytest.fixture
def served(folder, home):
    def start_and_answer(chat=CHAT, **settings):
        model = load(folder, home, device="cpu", **settings)
        ((tokens, usage),) = answer(Engine(model, batch_size=4), model, [chat], 4)
        if model.disk:
            model.disk.flush()
        return SimpleNamespace(tokens=tokens, read=usage.prompt_tokens - usage.cached_tokens, usage=usage, model=model)

    return start_and_answer


def chunks(home):
    return sorted((file for file in home.glob("prompt-cache/*") if file.stat().st_size > 999), key=os.path.getmtime)


@pytest.mark.parametrize(("precision", "cache_bits"), [("fp32", 32), ("int8", 16), ("int8", 8)])
def test_a_prompt_is_not_read_again_and_gets_the_same_answer(served, home, monkeypatch, precision, cache_bits):
    if cache_bits == 8:
        monkeypatch.setattr(quality, "MIN_NARROWED_PARAMETERS", 0)
    cold, warm = served(precision=precision), served(precision=precision)
    assert warm.model.info.cache_bits == cache_bits
    assert (cold.usage.cached_tokens, warm.tokens) == (0, cold.tokens)
    assert warm.read <= 64
    assert {file.stat().st_mode & 0o777 for file in home.glob("prompt-cache/*")} == {0o600}


def test_another_precision_or_another_beginning_is_a_miss(served):
    served()
    assert served(precision="int8").usage.cached_tokens == 0
    assert served([ChatMessage("system", "New. " + SYSTEM.text), CHAT[1]]).usage.cached_tokens == 0


@pytest.mark.parametrize("damage", [lambda data: data[:-9] + b"x" * 9, lambda data: data[:100], lambda data: b""])
def test_a_damaged_chunk_is_a_miss_and_is_written_again(served, home, damage):
    cold = served()
    fourth = chunks(home)[-4]
    fourth.write_bytes(damage(fourth.read_bytes()))
    again = served()
    assert (again.usage.cached_tokens, again.tokens) == (3 * 64, cold.tokens)
    assert served().read <= 64


def test_a_new_day_keeps_the_prompt_and_tells_the_model_the_date(served, monkeypatch):
    def on(day):
        clock = SimpleNamespace(now=lambda: datetime(2031, 5, day), fromisoformat=datetime.fromisoformat)
        monkeypatch.setattr(heads, "datetime", clock)

    def text_of(run):
        return b"".join(map(run.model.vocabulary.bytes_of, run.tokens)).decode(errors="replace")

    on(1)
    assert "Today's date" not in text_of(served())
    on(2)
    later = served()
    assert later.read < 100
    assert "Today's date is 02 May 2031" in text_of(later)
    on(3)
    going_on = ChatRequest((*CHAT, ChatMessage("assistant", "Yes."), ChatMessage("user", "More.")))
    history = later.tokens[: later.usage.prompt_tokens]
    assert (
        served([SYSTEM, ChatMessage("user", "Other.")]).model.template.render(going_on).tokens[: len(history)]
        == history
    )
    on(20)
    assert text_of(served()).startswith("Today: 20 May 2031")


def test_the_budget_keeps_a_prompts_beginning(served, home):
    budget = 5.8 * 64 * 1024
    served(disk_cache_gib=budget / 2**30)
    assert sum(file.stat().st_size for file in home.glob("prompt-cache/*")) <= budget
    assert served(disk_cache_gib=budget / 2**30).usage.cached_tokens == 5 * 64


def test_switching_it_off_deletes_what_was_kept(served, home):
    served()
    assert served(disk_cache_gib=0).usage.cached_tokens == 0
    assert not (home / "prompt-cache").exists()


def test_files_go_when_they_are_old_or_least_recently_used(tmp_path):
    folder = DiskFolder(tmp_path, budget_bytes=3500, retention_s=60)
    for name in "abc":
        folder.write(name, bytes(1000))
        folder.touch([name])
    folder.touch(["a"])
    folder.write("d", bytes(1000))
    folder.flush()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "c", "d"]
    os.utime(tmp_path / "c", (0, time.time() - 61))
    DiskFolder(tmp_path, budget_bytes=3500, retention_s=60).flush()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "d"]


@pytest.fixture(scope="module")
def recurrent_folder(tmp_path_factory):
    return save_tiny_model("qwen3_5_text", tmp_path_factory.mktemp("recurrent"), TEMPLATE)


def test_a_recurrent_model_goes_on_from_its_last_turn_after_a_restart(recurrent_folder, home, tmp_path):
    def restart_and_answer(chat, home=home):
        model = load(recurrent_folder, home, device="cpu", precision="int8")
        ((tokens, usage),) = answer(Engine(model, batch_size=4), model, [chat], 4)
        model.disk.flush()
        return tokens, usage

    _, first = restart_and_answer(CHAT)
    longer = [*CHAT, ChatMessage("assistant", "Yes."), ChatMessage("user", "And then?")]
    tokens, second = restart_and_answer(longer)
    assert second.cached_tokens >= first.prompt_tokens - 5
    assert tokens == restart_and_answer(longer, tmp_path / "cold")[0]
    for file in chunks(home)[::3]:
        file.write_bytes(b"x" * 1000)
    assert restart_and_answer(longer)[0] == tokens


def test_a_recurrent_model_keeps_its_state_where_chats_part(recurrent_folder, home):
    model = load(recurrent_folder, home, device="cpu", precision="int8", disk_cache_gib=0)
    engine = Engine(model, batch_size=4)
    chats = [[ChatMessage("system", f"{SYSTEM.text} It is {hour} o'clock."), CHAT[1]] for hour in (1, 2, 3)]
    *_, ((_, usage),) = [answer(engine, model, [chat], 4) for chat in chats]
    assert usage.prompt_tokens - usage.cached_tokens < 64
