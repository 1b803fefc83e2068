import asyncio
import time
from dataclasses import replace

import pytest

from tandem.actors import machine
from tandem.actors.errors import RefusedError
from tandem.actors.messages.decider import Job, RunSlice
from tandem.actors.messages.model import Memory
from tandem.actors.messages.residency import Admit, Claim, Loaded, Release
from tandem.actors.residency.actor import ResidencyActor
from tandem.actors.residency.ledger import Resident, make_room
from tandem.actors.settings import GIB
from tandem.actors.slices import Slicer, pause_point
from tests.support.server import write_files


def resident(name, claim, held=0, idle=None, device="cpu"):
    return Resident(name, claim * GIB, Memory(device, 10 * GIB, held * GIB, held * GIB), idle)


class Reporting:
    async def ask(self, _):
        return Memory("cpu", 10 * GIB, 0, 0)


def test_a_claim_is_held_against_free_memory_less_the_floor_and_promises():
    others = [resident("llm", 6, held=2), resident("elsewhere", 50, device="cuda")]
    assert make_room(resident("new", 5), others, GIB) == ()
    with pytest.raises(RefusedError, match=r"claims 6\.0 GiB.*10\.0 GiB free.*floor of 1\.0 and 4\.0 promised"):
        make_room(resident("new", 6), others, GIB)


def test_the_longest_idle_goes_first_and_none_goes_in_vain():
    others = [resident("recent", 3, 3, idle=1), resident("old", 3, 3, idle=9), resident("busy", 3, 3)]
    assert make_room(resident("new", 12), others, 0) == ("old",)
    with pytest.raises(RefusedError):
        make_room(resident("new", 17), others, 0)


async def test_loads_go_one_at_a_time_and_a_released_claim_is_free_again():
    planner = ResidencyActor(0, [])
    await planner.receive(Admit(Claim("a", Reporting(), 6 * GIB, False)))
    second = asyncio.create_task(planner.receive(Admit(Claim("b", Reporting(), 6 * GIB, False))))
    await asyncio.sleep(0.01)
    assert not second.done()
    await planner.receive(Loaded("a"))
    with pytest.raises(RefusedError):
        await second
    await planner.receive(Release("a"))
    assert await planner.receive(Admit(Claim("b", Reporting(), 6 * GIB, False))) == ()


def test_a_cgroups_limit_counts_and_its_page_cache_is_free(tmp_path):
    files = {
        "box/memory.max": "1000",
        "box/memory.current": "900",
        "box/memory.stat": "inactive_file 50",
        "own": "0::/box/inner",
    }
    assert machine.cgroup_room(write_files(tmp_path, files), tmp_path / "own") == 150


async def test_a_paused_job_is_overtaken_and_resumes_without_redoing_work():
    done = []

    def decide(job):
        for piece in range(3):
            done.append((job.texts[0], piece))
            time.sleep(0.002)
            pause_point()
        return (job.texts,)

    slicer = Slicer(decide)
    assert await slicer.run(RunSlice(1, Job(("slow",), ()), 1)) is None
    assert await slicer.run(RunSlice(2, Job(("urgent",), ()), None)) == (("urgent",),)
    assert await slicer.run(RunSlice(1, None, None)) == (("slow",),)
    assert done == [("slow", 0), ("urgent", 0), ("urgent", 1), ("urgent", 2), ("slow", 1), ("slow", 2)]


def test_a_model_in_use_gives_way_last_and_only_to_another_that_takes_turns():
    def model(name, idle):
        return replace(resident(name, 3, 3, idle=idle), takes_turns=True)

    others = [model("busy", -5), model("idle", 1)]
    newcomer = replace(resident("new", 15), takes_turns=True)
    assert make_room(newcomer, others, 0) == ("idle", "busy")
    with pytest.raises(RefusedError):
        make_room(resident("decider", 15), others, 0)
