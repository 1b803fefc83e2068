"""The model of a server that was given none."""

import logging
import sys
from types import SimpleNamespace

import pytest
import torch
from transformers import SmolLM3Config

from tandem.actors import machine
from tandem.actors.errors import StartupError
from tandem.actors.llm.loading.memory_plan import plan_memory
from tandem.actors.llm.runners.choice import RunnerChoice
from tandem.actors.llm.weights.safetensors import Weights
from tandem.actors.settings import GIB, Settings
from tandem.ops.driver import default_model as defaults
from tandem.ops.driver import fitting_models, model_offer
from tandem.ops.driver.default_model import with_default_model
from tandem.ops.driver.fitting_models import CPU_MODEL, MEASURED_MODEL, SMALL_CPU_MODEL
from tandem.ops.upkeep import examination as doctor


@pytest.fixture(autouse=True)
def new_home(tmp_path, monkeypatch):
    monkeypatch.setenv("TANDEM_HOME", str(tmp_path))


def default_model(settings):
    return with_default_model(settings).model


@pytest.fixture
def computer(monkeypatch, caplog):
    caplog.set_level(logging.INFO, "tandem")
    proofs = []

    def set_up(free_gib, card_gib=None, refused=(), on_disk=(), failing=(), llama_server=None):
        def fetch_model(name, _):
            if name in refused:
                raise StartupError(f"{name} cannot be downloaded.")

        def prove(settings):
            proofs.append((settings.model, settings.engine))
            if settings.engine in failing:
                raise StartupError("It does not end its turn cleanly.")

        monkeypatch.setattr(machine, "free_bytes", lambda: free_gib * GIB)
        monkeypatch.setattr(fitting_models, "gpu_gib", lambda: card_gib)
        monkeypatch.setattr(defaults, "fetch_model", fetch_model)
        monkeypatch.setattr(defaults, "is_on_disk", on_disk.__contains__)
        monkeypatch.setattr(model_offer, "is_on_disk", on_disk.__contains__)
        monkeypatch.setattr(defaults, "chosen_engine", lambda _: "tandem")
        monkeypatch.setattr(defaults, "find_program", lambda _: llama_server)
        monkeypatch.setattr(defaults, "prove", prove)
        return proofs

    return set_up


@pytest.mark.parametrize(
    ("free_gib", "fields", "expected"),
    [
        (8, {}, CPU_MODEL),
        (6, {}, SMALL_CPU_MODEL),
        (8, {"precision": "bf16"}, SMALL_CPU_MODEL),
        (8, {"replicas": 2}, SMALL_CPU_MODEL),
        (8, {"cache_gib": 3}, SMALL_CPU_MODEL),
    ],
)
def test_the_larger_model_where_it_fits_with_one_line_that_says_why(computer, caplog, free_gib, fields, expected):
    computer(free_gib)
    assert default_model(Settings(device="cpu", **fields)) == expected
    line = caplog.messages[-1]
    assert line.startswith(f"The model is {expected}: ")
    assert line.endswith(f"{free_gib}.0 are free")


@pytest.mark.parametrize("precision", ["int8", "bf16", "fp32"])
def test_the_written_figures_follow_the_real_plan(tmp_path, precision):
    SmolLM3Config().save_pretrained(tmp_path)  # its defaults are the 3B model's
    weights = Weights(MEASURED_MODEL, tmp_path)
    settings = Settings(precision=precision, context=8192)
    room_gib = (
        fitting_models.needed_gib(MEASURED_MODEL, settings) - fitting_models.SERVER_GIB - settings.memory_floor_gib
    )
    plan = plan_memory(weights, RunnerChoice(weights.config, torch.device("cpu"), precision, None), settings, 0)
    assert room_gib == pytest.approx(plan.claim_bytes / GIB, abs=0.7)


def test_offline_the_smaller_model_is_served_only_if_it_is_on_disk(computer, tmp_path):
    computer(16, refused=[CPU_MODEL, MEASURED_MODEL], on_disk=[SMALL_CPU_MODEL])
    assert default_model(Settings()) == SMALL_CPU_MODEL
    computer(16, refused=[CPU_MODEL, MEASURED_MODEL])
    with pytest.raises(StartupError, match="SmolLM3-3B cannot be downloaded"):
        default_model(Settings(home=tmp_path / "another"))


@pytest.mark.parametrize(("card_gib", "expected"), [(22.5, "Qwen/Qwen3-8B"), (4, "Qwen/Qwen3-0.6B"), (40, CPU_MODEL)])
def test_a_card_gets_a_qwen_that_fits_and_can_be_had(computer, card_gib, expected):
    computer(16, card_gib, refused=["Qwen/Qwen3-14B"])
    assert default_model(Settings()) == expected


def test_a_card_that_is_too_busy_for_its_own_choice_is_not_given_a_larger_one(computer):
    computer(16, card_gib=0.0, refused=["Qwen/Qwen3-0.6B"])
    chosen = with_default_model(Settings())
    assert (chosen.model, chosen.device) == (CPU_MODEL, "cpu")


def test_the_doctor_names_the_default(computer, monkeypatch, tmp_path):
    computer(6)
    monkeypatch.setattr(doctor, "_device", lambda *_: None)
    _, finding, *_ = doctor.examine(Settings(home=tmp_path, port=0, decider_models="none"))
    assert finding.text.startswith(f"the default is {SMALL_CPU_MODEL}: ")


@pytest.mark.parametrize(
    ("failing", "llama_server", "expected"),
    [
        ((), "llama-server", (CPU_MODEL, "tandem")),
        (["tandem"], "llama-server", (CPU_MODEL, "llama.cpp")),
        (["tandem"], None, (MEASURED_MODEL, "auto")),
        (["tandem", "llama.cpp"], "llama-server", (MEASURED_MODEL, "auto")),
    ],
)
def test_the_default_proves_itself_once_or_gives_way(computer, caplog, failing, llama_server, expected):
    proofs = computer(16, failing=failing, llama_server=llama_server)
    first = with_default_model(Settings())
    assert sum("does not end its turn" in line for line in caplog.messages) == len(failing)
    proofs.clear()
    later = with_default_model(Settings())
    assert ([(one.model, one.engine) for one in (first, later)], proofs) == ([expected, expected], [])


def test_a_home_of_an_earlier_release_keeps_its_model(computer, tmp_path):
    computer(16, on_disk=[MEASURED_MODEL])
    (tmp_path / "tandem.db").touch()
    assert default_model(Settings()) == MEASURED_MODEL
    assert default_model(Settings(home=tmp_path / "new")) == CPU_MODEL


@pytest.mark.parametrize(("agrees", "expected"), [(True, "qwen3:8b"), (False, CPU_MODEL)])
def test_a_fitting_model_of_ollamas_is_offered_before_a_download(computer, monkeypatch, agrees, expected):
    proofs = computer(16)
    sizes = {"qwen3:8b": 5, "qwen3:32b": 20, "qwen3:0.6b": 0.5}
    held = [
        SimpleNamespace(name=name, store="ollama", family="qwen3", size_bytes=gib * GIB, modified_at=number)
        for number, (name, gib) in enumerate(sizes.items())
    ]
    monkeypatch.setattr(model_offer, "read_catalog", lambda _: SimpleNamespace(models=held))
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(model_offer.typer, "confirm", lambda *_, **__: agrees)
    model_offer.offer_a_local_model(Settings())
    assert (default_model(Settings()), proofs) == (expected, [(expected, "tandem")])
