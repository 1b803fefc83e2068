"""Recorded sessions through the guards, with the real decider."""

import gzip
import json
from pathlib import Path

import pytest

from tandem.actors.errors import TandemError
from tandem.ops.measure.figures import CASES
from tandem.ops.measure.sessions import read_sessions
from tandem.ops.measure.suites.replay import replay
from tests.support.guards import minilm

SHARED = Path(__file__).parents[3] / "shared/data"
OWN = CASES / "sessions.jsonl"


async def shares_touched(path, *, is_coached=False, apart=("needs_source",)):
    """By source and outcome. A job's search comes before the first answer of every project, and judges none."""
    steps = await replay(read_sessions(path), minilm(), is_coached=is_coached)
    assert not any(step.is_forced for step in steps)
    groups = {}
    for step in steps:
        groups.setdefault((step.source, step.success), []).append(bool(step.outcomes.keys() - {"small_jobs", *apart}))
    return {group: sum(touched) / len(touched) for group, touched in groups.items()}


@pytest.mark.parametrize("is_coached", [False, True])
async def test_sessions_that_ended_well_are_left_alone_and_failed_ones_are_not(is_coached):
    shares = await shares_touched(OWN, is_coached=is_coached)
    assert shares["smollm3", True] <= 0.02 < shares["smollm3", False]


async def test_the_user_is_seldom_asked_in_a_session_that_ended_well():
    assert (await shares_touched(OWN, is_coached=True, apart=()))["smollm3", True] <= 0.03


@pytest.mark.long
@pytest.mark.skipif(not SHARED.exists(), reason="needs ../shared")
async def test_the_published_sessions_and_false_alarms():
    shares = await shares_touched(SHARED / "sessions")
    assert max(share for (_, success), share in shares.items() if success) <= 0.02
    assert await shares_touched(SHARED / "false-alarms.json", is_coached=True) == {("false-alarms", True): 0}


def test_a_file_reads_alike_packed_as_a_list_and_as_windows_saves_it(tmp_path):
    lines = OWN.read_text(encoding="utf-8").splitlines()[:3]
    files = {
        "a.jsonl.gz": gzip.compress("\n".join(lines).encode()),
        "b.json": json.dumps(list(map(json.loads, lines)), indent=2).encode(),
        "c.jsonl": "\r\n\r\n".join(lines).encode("utf-8-sig"),
        "d.jsonl": "\r\n".join(lines).encode("utf-16"),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        assert read_sessions(tmp_path / name) == read_sessions(OWN)[:3]


@pytest.mark.parametrize(("line", "said"), [("{", "session 2"), ('{"tools": []}', "session 2: messages")])
def test_a_line_that_is_no_session_is_named(tmp_path, line, said):
    (tmp_path / "a.jsonl").write_text(OWN.read_text(encoding="utf-8").partition("\n")[0] + "\n" + line)
    with pytest.raises(TandemError, match=said):
        read_sessions(tmp_path)
