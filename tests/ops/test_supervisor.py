"""The supervisor and the real planner, without Ray."""

from dataclasses import replace

import pytest

from tandem.actors.messages.api import DeclaredClaim
from tandem.actors.messages.model import EstimateClaim, Load, Memory, ModelInfo, ReportMemory
from tandem.actors.messages.residency import ReadLedger
from tandem.actors.residency.actor import ResidencyActor
from tandem.actors.settings import GIB
from tandem.ops.supervisor import ActorSpec, Supervisor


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
