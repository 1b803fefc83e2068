"""The other actors, as the driver last described them."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from tandem.actors.actor import Address, Message, Reply
from tandem.actors.errors import FailedError, LoadingError, RefusedError, RetryLaterError
from tandem.actors.local_models.model import ACTOR_PREFIX, LocalModel
from tandem.actors.messages.api import DesiredState, Directory, Peer


class Peers:
    def __init__(self) -> None:
        self._directory = Directory(0, {})
        self._changed = asyncio.Event()
        self.desired_states: asyncio.Queue[DesiredState] = asyncio.Queue()

    @property
    def all(self) -> Mapping[str, Peer]:
        return self._directory.peers

    def __getitem__(self, name: str) -> Peer:
        return self.all.get(name) or Peer(name, "", "unloaded", on_demand=name.startswith(ACTOR_PREFIX))

    def update(self, directory: Directory) -> None:
        if directory.version > self._directory.version:
            self._directory = directory
            self._changed.set()
            self._changed = asyncio.Event()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    async def successor(self, name: str, gone: Peer | None = None) -> Peer:
        """The actor once it is ready, as a later instance than `gone`."""
        min_starts = gone.starts + 1 if gone else 0
        await self.until(lambda: self[name].address and self[name].starts >= min_starts)
        return self[name]

    async def start(self, name: str, *, evictable: bool = True, model: LocalModel | None = None) -> Address:
        """Has the driver start an on-demand actor, unless it is running."""
        before = self[name]
        if before.state != "ready":
            self.desired_states.put_nowait(DesiredState(name, "loaded", evictable, model))
            min_starts = before.starts
            if before.state != "loading":
                min_starts += 1
            await self.until(lambda: self[name].starts >= min_starts and self[name].state != "loading")
        return self.address(name)

    async def stop(self, name: str) -> None:
        next_start = self[name].starts + 1
        self.desired_states.put_nowait(DesiredState(name, "unloaded"))
        await self.until(lambda: self[name].state == "unloaded" or self[name].starts > next_start)

    def absence(self, name: str) -> RetryLaterError:
        peer = self[name]
        if peer.state == "refused":
            return RefusedError(peer.problem)
        if peer.state == "failed":
            return FailedError(peer.problem)
        return LoadingError(f"The {name} actor is loading. Try again shortly.")

    def address(self, name: str) -> Address:
        if address := self[name].address:
            return address
        raise self.absence(name)

    async def ask(self, name: str, message: Message[Reply]) -> Reply:
        return await self.address(name).ask(message)

    def tell(self, name: str, message: Message[Any]) -> None:
        """Lost if the actor is away."""
        if address := self[name].address:
            address.tell(message)
