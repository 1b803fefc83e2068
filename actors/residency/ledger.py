"""The arithmetic of admission: does a claim fit a device, and if not, what would have to go."""

from collections.abc import Sequence
from dataclasses import dataclass

from tandem.actors.errors import RefusedError
from tandem.actors.messages.model import Memory
from tandem.actors.settings import GIB


@dataclass(frozen=True, slots=True)
class Resident:
    name: str
    claim_bytes: int
    memory: Memory
    idle_for_s: float | None = None  # None: it is never evicted for room. Below 0: it is in use
    takes_turns: bool = False
    is_evictable: bool = True  # by any other, while it is idle

    @property
    def promised_bytes(self) -> int:
        """Granted but not yet taken, so still counted as free by the device."""
        return max(0, self.claim_bytes - self.memory.resident)


def _gives_way(resident: Resident, newcomer: Resident) -> bool:
    if resident.idle_for_s is None:
        return False
    return (resident.takes_turns and newcomer.takes_turns) or (resident.is_evictable and resident.idle_for_s >= 0)


def make_room(newcomer: Resident, residents: Sequence[Resident], floor_bytes: int) -> tuple[str, ...]:
    """The models to evict, longest idle first; none if it fits. Evicts nothing for a claim that would still not fit."""
    device = newcomer.memory
    neighbours = [resident for resident in residents if resident.memory.device == device.device]
    promised = sum(resident.promised_bytes for resident in neighbours)
    room = device.free - floor_bytes - promised
    evicted: list[str] = []
    evictable = [resident for resident in neighbours if _gives_way(resident, newcomer)]
    evictable.sort(key=lambda resident: resident.idle_for_s or 0, reverse=True)
    for resident in evictable:
        if room >= newcomer.promised_bytes:
            break
        room += max(resident.claim_bytes, resident.memory.resident)
        evicted.append(resident.name)
    if room < newcomer.promised_bytes:
        raise RefusedError(
            f"Not enough memory for {newcomer.name}: it claims {newcomer.claim_bytes / GIB:.1f} GiB, and "
            f"{device.device} has {device.free / GIB:.1f} GiB free, less a floor of {floor_bytes / GIB:.1f} and "
            f"{promised / GIB:.1f} promised to other models; free some, or choose a smaller model or cache."
        )
    return tuple(evicted)
