"""The residency planner's mailbox."""

import asyncio
import contextlib
import time
from collections.abc import Sequence

from tandem.actors.actor import Actor, handles
from tandem.actors.errors import ActorLostError, FailedError
from tandem.actors.messages.model import ReportMemory
from tandem.actors.messages.residency import Admit, Amend, Claim, Holding, Loaded, ReadLedger, Release, Used
from tandem.actors.residency.ledger import Resident, make_room

_FIRST_USE_S = 2.0  # a model that was just loaded on demand gets time to receive its question


class ResidencyActor(Actor):
    """Owns the memory ledger and the order of loads. Its death delays loads; the driver gives it the claims again."""

    def __init__(self, floor_bytes: int, granted: Sequence[Claim]) -> None:
        self._floor_bytes = floor_bytes
        self._claims = {claim.name: claim for claim in granted}
        self._used_until: dict[str, float] = {}
        self._line: dict[str, asyncio.Event] = {}  # in order of arrival; the first is loading

    @handles(Admit)
    async def admit(self, message: Admit) -> tuple[str, ...]:
        claim = message.claim
        turn = self._line[claim.name] = asyncio.Event()
        if next(iter(self._line)) != claim.name:
            await turn.wait()
        keeps_its_place = False  # also while others make room, which is then its own
        try:
            others = await self._residents(self._other_claims_on_node(claim))
            evict = make_room(await self._measure(claim), others, self._floor_bytes)
            keeps_its_place = self._line.get(claim.name) is turn
            if keeps_its_place and not evict:
                self._claims[claim.name] = claim
            return evict
        except ActorLostError:  # as it is, the driver would take it for this actor's own death
            raise FailedError(f"The {claim.name} actor died while it waited to load.") from None
        finally:
            if not keeps_its_place and self._line.get(claim.name) is turn:
                self._leave_line(claim.name)

    @handles(Loaded)
    async def loaded(self, message: Loaded) -> None:
        self._used_until[message.name] = time.monotonic() + _FIRST_USE_S
        self._leave_line(message.name)

    @handles(Release)
    async def release(self, message: Release) -> None:
        self._claims.pop(message.name, None)
        self._leave_line(message.name)

    @handles(Used)
    async def used(self, message: Used) -> None:
        self._used_until[message.name] = time.monotonic() + message.for_s

    @handles(Amend)
    async def amend(self, message: Amend) -> None:
        if message.claim.name in self._claims:
            self._claims[message.claim.name] = message.claim

    @handles(ReadLedger)
    async def read_ledger(self, _: ReadLedger) -> tuple[Holding, ...]:
        holdings = []
        for resident in await self._residents(list(self._claims.values())):
            holding = Holding(
                name=resident.name,
                device=resident.memory.device,
                claim_bytes=resident.claim_bytes,
                resident_bytes=resident.memory.resident,
                peak_bytes=resident.memory.peak,
            )
            holdings.append(holding)
        return tuple(holdings)

    def _other_claims_on_node(self, claim: Claim) -> list[Claim]:
        on_node = [other for other in self._claims.values() if other.node == claim.node]
        return [other for other in on_node if other.name != claim.name]

    def _leave_line(self, name: str) -> None:
        if turn := self._line.pop(name, None):
            turn.set()
        if self._line:
            next(iter(self._line.values())).set()

    async def _measure(self, claim: Claim) -> Resident:
        """Each actor measures itself, since only it knows its device."""
        memory = await claim.address.ask(ReportMemory())
        idle_for_s = time.monotonic() - self._used_until.get(claim.name, 0.0)
        return Resident(claim.name, claim.bytes, memory, idle_for_s, claim.takes_turns, claim.evictable)

    async def _residents(self, claims: list[Claim]) -> list[Resident]:
        residents = []
        for claim in claims:
            with contextlib.suppress(ActorLostError):
                residents.append(await self._measure(claim))
        return residents
