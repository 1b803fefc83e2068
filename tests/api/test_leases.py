"""Models take turns. The driver is played by the test."""

import asyncio
from dataclasses import replace

import pytest

from tandem.actors.errors import BusyError, RefusedError
from tandem.actors.messages.api import Directory
from tandem.api.leases import Leases
from tandem.api.peers import Peers

MODEL = "model/a"


class Driver:
    def __init__(self):
        self.peers, self._version = Peers(), 0
        self.leases = Leases(self.peers, max_waiting=2)

    async def publish(self, state, **fields):
        await asyncio.sleep(0.01)
        self._version += 1
        peer = self.peers[MODEL]
        starts = peer.starts + (state == "loading")
        peer = replace(peer, state=state, starts=starts, address="there" if state == "ready" else None, **fields)
        self.peers.update(Directory(self._version, {MODEL: peer}))
        await asyncio.sleep(0.01)

    def request(self):
        """Its task, and the events that it has begun and that it may end."""
        begun, may_end = asyncio.Event(), asyncio.Event()

        async def run():
            async with self.leases.using(MODEL):
                begun.set()
                await may_end.wait()

        return asyncio.create_task(run()), begun, may_end


async def test_those_who_waited_for_the_load_are_served_before_it_is_unloaded_and_later_ones_afterwards():
    driver = Driver()
    _, first_begun, first_may_end = driver.request()
    await driver.publish("loading")
    vacated = asyncio.create_task(driver.leases.vacate(MODEL))
    await asyncio.sleep(0)
    _, second_begun, _ = driver.request()
    await driver.publish("ready")
    assert (first_begun.is_set(), second_begun.is_set(), vacated.done()) == (True, False, False)
    first_may_end.set()
    await asyncio.wait_for(vacated, 1)
    for state in ("unloaded", "loading"):
        await driver.publish(state)
        assert not second_begun.is_set()
    await driver.publish("ready")
    assert second_begun.is_set()


async def test_the_line_is_bounded_and_a_refusal_reaches_all_in_it():
    driver = Driver()
    *waiting, last = (driver.request()[0] for _ in range(3))
    with pytest.raises(BusyError):
        await last
    await driver.publish("loading")
    await driver.publish("refused", problem="Too large.")
    for task in waiting:
        with pytest.raises(RefusedError, match="Too large"):
            await task
    assert driver.leases.users(MODEL) == 0


async def test_a_model_that_has_died_does_not_hold_up_the_one_that_wants_its_room():
    driver = Driver()
    driver.request()
    await driver.publish("loading", restarts=1)
    await asyncio.wait_for(driver.leases.vacate(MODEL), 1)
    assert driver.leases.users(MODEL) == 1
