"""The supervisor and the real planner, without Ray."""

import asyncio
from dataclasses import replace

import pytest

from tandem.actors.messages.api import DeclaredClaim, Vacate
from tandem.actors.messages.llm import PassGate
from tandem.actors.messages.model import EstimateClaim, Load, Memory, ModelInfo, ReportMemory
from tandem.actors.messages.residency import ReadLedger
from tandem.actors.residency.actor import ResidencyActor
from tandem.actors.settings import GIB
from tandem.ops.driver.supervisor import ActorSpec, Supervisor


class Actors:
    """One address for all: a model whose claim doubles as it loads, the API actor and the planner."""

    def __init__(self, declared_gib):
        self._declared_gib = declared_gib
        self._claim_gib = 2
        self._planner = ResidencyActor(0, [])

    async def ask(self, message):
        match message:
            case EstimateClaim():
                return self._claim_gib * GIB
            case Load():
                self._claim_gib = 4
                return ModelInfo("model", "cpu", "bf16", 64)
            case ReportMemory():
                return Memory("cpu", 10 * GIB, 0, 0)
            case DeclaredClaim():
                return self._declared_gib * GIB
        return await self._planner.receive(message)


@pytest.mark.parametrize(("declared_gib", "claimed_gib"), [(0, 4), (5, 5)])
async def test_a_claim_that_grows_while_loading_is_amended(declared_gib, claimed_gib):
    actors = Actors(declared_gib)
    specs = {name: ActorSpec(name, name, "", ("model",)) for name in ("llm", "api", "residency")}
    supervisor = Supervisor(specs, specs.get)
    for name in ("api", "residency"):
        supervisor.peers[name] = replace(supervisor.peers[name], address=actors)
    await supervisor._load(specs["llm"], actors)
    (holding,) = await actors.ask(ReadLedger())
    assert holding.claim_bytes == claimed_gib * GIB
    assert supervisor._claims["llm"].bytes == claimed_gib * GIB  # what a restarted planner is given


class Gated:
    """One address for a model and the API actor."""

    def __init__(self, has_passed):
        self._has_passed = has_passed
        self.events = []

    async def ask(self, message):
        self.events.append(type(message))
        return self._has_passed if isinstance(message, PassGate) else None

    def tell(self, _):
        pass

    async def run(self, _):
        self.events.append("started")
        await asyncio.Event().wait()


@pytest.mark.parametrize(("has_passed", "then"), [(True, []), (None, []), (False, [Vacate, "started"])])
async def test_a_model_that_fails_the_gate_is_loaded_again_once_its_requests_have_ended(has_passed, then, monkeypatch):
    actors = Gated(has_passed)
    specs = {name: ActorSpec(name, name, "", ("model",)) for name in ("llm", "api", "residency")}
    supervisor = Supervisor(specs, specs.get)
    supervisor.peers["api"] = replace(supervisor.peers["api"], address=actors)
    monkeypatch.setattr(supervisor, "_run", actors.run)
    supervisor._start(specs["llm"])
    await asyncio.sleep(0)
    await supervisor._follow_the_gate(specs["llm"], actors, ModelInfo("model", "cpu", "int8", 64, awaits_gate=True))
    await asyncio.sleep(0)
    assert actors.events == ["started", PassGate, *then]
    await supervisor._stop("llm")
