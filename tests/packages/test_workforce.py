import json
from pathlib import Path

import pytest
from pydantic import Field

import tandem.packages
from tandem.actors.errors import StartupError
from tandem.ops.driver.workforce import generate, hire
from tandem.packages import hire_workforce, read_declared_roster, read_workforce
from tests.support.server import tandem as run
from tests.support.server import write_files
from tests.support.workforce import block_file, described

TEAM, ME = "teams/support", "teams/support/workers/billing"
OWN = f"{ME}/packages/refunds"
BASE = {
    f"{ME}/WORKER.md": described("Mine."),
    f"{OWN}/PACKAGE.md": described("Refunds."),
    f"{OWN}/blocks/refund.py": block_file("refund"),
}
DESK = """
from tandem.packages import Kind, Preset, WorkerSettings, block
class Settings(WorkerSettings):
    tone: str = "calm"
def named(name):
    return block(name=name)(lambda: name)
presets = {"web": Preset("Search well.", [named("browse")]), "pay": Preset(tools=[named("refund")])}
kind = Kind(Settings, catalog=[named("search"), named("refund")], capabilities={"can": presets})
"""


def hired(root, files=None, **keys):
    write_files(root, BASE | {"kinds/desk.py": DESK, f"{ME}/WORKER.md": described("Mine.", **keys)} | (files or {}))
    generate(root, check=False)
    return hire(root).seats


def test_the_public_names():
    assert set(tandem.packages.__all__) >= {
        *("block", "read_workforce", "read_declared_roster", "hire_workforce", "load_blocks", "load_kinds"),
        *("Block", "Context", "HireError", "Kind", "Preset", "Seat", "SeatPackage", "WorkerSettings"),
    }


def test_reach_and_order(tmp_path):
    files = {
        f"{TEAM}/TEAM.md": "Team.",
        f"{TEAM}/packages/both/PACKAGE.md": described("The team's."),
        "org/packages/both/PACKAGE.md": described("The org's."),
        "org/packages/tone/PACKAGE.md": described("Tone."),
        "org/packages/unnamed/PACKAGE.md": described("Nobody's."),
        f"{TEAM}/skills/greet/SKILL.md": described("Greet."),
    }
    (seat,) = hired(tmp_path, files, packages="[tone, both, refunds]", skills="{active: [greet]}")
    assert (seat.id, seat.packages) == ("support.billing", ["refunds", "tone", "both"])
    assert seat.instructions.split("\n\n") == ["Team.", "Mine.", "Refunds.", "Tone.", "The team's.", "Greet."]


@pytest.mark.parametrize(
    ("keys", "tools"),
    [
        ({}, ["own", "refund"]),
        ({"tools": "[]"}, []),
        ({"tools": "[shared, search]", "flow": "desk"}, ["shared", "search"]),
        ({"flow": "desk", "capabilities": "{can: [web]}"}, ["own", "refund", "browse"]),
        ({"flow": "desk", "capabilities": "{can: [pay]}", "tools": "[own]"}, ["own"]),
    ],
)
def test_the_meanings_of_tools(tmp_path, keys, tools):
    (seat,) = hired(
        tmp_path, {f"{ME}/blocks/own.py": block_file("own"), f"{TEAM}/blocks/shared.py": block_file("shared")}, **keys
    )
    assert (list(seat.tools), "Refunds." in seat.instructions) == (tools, True)


def test_a_kind_gets_its_settings_and_the_seats_packages(tmp_path):
    billing, plain = hired(
        tmp_path, {f"{TEAM}/workers/plain/WORKER.md": described(flow="desk")}, flow="desk", tone="warm"
    )
    (package,) = billing.settings["seat_packages"]
    assert (billing.settings["tone"], package.path, package.instructions, package.tools[0]()) == (
        "warm",
        OWN,
        "Refunds.",
        "ok",
    )
    assert "seat_packages" not in plain.settings


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"org/packages/p/blocks/x.py": ""}, "no PACKAGE.md"),
        ({"org/packages/p/PACKAGE.md": "Words."}, "no frontmatter"),
        ({"org/packages/p/PACKAGE.md": "---\n---\nWords."}, "needs a `description`"),
        ({"org/packages/p/PACKAGE.md": described(name="p", tools="[]")}, "`name`, `tools`"),
        *(
            ({"org/packages/p/PACKAGE.md": described(), f"org/packages/p/{f}/x": ""}, f"{f}/")
            for f in ("resources", "references", "skills", "packages")
        ),
        ({"org/packages/p": "loose"}, "a package is a folder"),
    ],
)
def test_a_broken_package_is_reported_and_left_out(tmp_path, files, cause):
    (worker,), errors, (problem,) = read_workforce(write_files(tmp_path, BASE | files))
    assert (errors, problem.path, cause in problem.message, len(worker.packages)) == ([], "org/packages/p", True, 1)
    assert [(found.layer, found.path) for found in read_declared_roster(tmp_path).problems] == [
        ("package", problem.path)
    ]


@pytest.mark.parametrize(
    "linked",
    [
        OWN,
        f"{OWN}/PACKAGE.md",
        f"{OWN}/blocks",
        f"{OWN}/blocks/refund.py",
        f"{ME}/packages",
        f"{ME}/WORKER.md",
        "teams",
    ],
)
def test_no_link_is_followed(tmp_path, linked):
    root = write_files(tmp_path / "tree", BASE)
    (root / linked).symlink_to((root / linked).rename(tmp_path / "outside"))
    workers, problems = read_declared_roster(root)
    assert "symlink" in problems[0].message
    assert not any(worker.packages for worker in workers)


@pytest.mark.parametrize(
    ("keys", "files", "cause"),
    [
        ({"packages": "refunds"}, {}, "not a list of names"),
        (
            {"packages": "[far]"},
            {"teams/other/packages/far/PACKAGE.md": described()},
            f'Looked in "{TEAM}/packages/far" and "org/packages/far"',
        ),
        ({"packages": "[refunds]"}, {"org/packages/refunds/PACKAGE.md": described()}, "Rename one"),
        ({}, {f"{ME}/blocks/refund.py": block_file("refund")}, f'"{ME}/blocks"'),
        ({}, {f"{TEAM}/blocks/refund.py": block_file("refund")}, f'"{TEAM}/blocks"'),
        (
            {},
            {f"{ME}/packages/b/PACKAGE.md": described(), f"{ME}/packages/b/blocks/refund.py": block_file("refund")},
            "two tools",
        ),
        ({"flow": "desk", "tools": "[refund]"}, {}, "catalog"),
        ({"flow": "desk", "capabilities": "{can: [pay]}"}, {}, "preset"),
        ({}, {f"{OWN}/blocks/refund.py": block_file("repay")}, 'named "repay"'),
        ({}, {f"{OWN}/blocks/refund.py": block_file("refund", options=", stores={'s': dict}")}, "declares a store"),
        ({}, {f"{OWN}/blocks/refund.py": "import nothing_of_the_sort"}, "cannot be loaded"),
        ({}, {f"{OWN}/PACKAGE.md": "Words."}, "package_errors"),
        ({"seat_packages": "[]"}, {}, "`seat_packages:`"),
        ({"tools": "[ghost]"}, {}, '"ghost"'),
        ({"flow": "ghost"}, {}, "kinds/ghost.py"),
        ({"tone": "warm"}, {}, "no such setting"),
        ({"delegates": "[ghost]"}, {}, '"support.ghost"'),
        ({"skills": "{active: [ghost]}"}, {}, "org/skills/ghost"),
    ],
)
def test_each_refusal_comes_with_the_others(tmp_path, keys, files, cause):
    others = {f"{TEAM}/workers/bad/WORKER.md": described(tools="3"), f"{TEAM}/workers/good/WORKER.md": described()}
    with pytest.raises(StartupError, match="refused 2 of 3 workers; nothing was hired") as refusal:
        hired(tmp_path, files | others, **keys)
    assert any('"support.billing"' in line and cause in line for line in refusal.value.message.splitlines())


def test_files_as_people_save_them(tmp_path):
    files = {f"{OWN}/PACKAGE.md": "\ufeff--- \r\ndescription: Refunds: how we do them\r\n---\r\nRefunds.\r\n"}
    files |= {f"{ME}/packages/.DS_Store": "", f"{OWN}/blocks/__pycache__/refund.pyc": "", f"{OWN}/blocks/.DS_Store": ""}
    (seat,) = hired(tmp_path, files)
    assert (seat.instructions, list(seat.tools)) == ("Mine.\n\nRefunds.", ["refund"])


def test_reading_and_gen_run_no_code_and_a_stale_registry_stops_serve(tmp_path):
    write_files(tmp_path, BASE | {f"{OWN}/blocks/refund.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    (seat,) = hire_workforce(read_workforce(tmp_path).workers)
    assert (seat.tools, seat.packages) == ({}, ["refunds"])
    assert [run("gen", tmp_path, *flags).returncode for flags in (["--check"], [], ["--check"])] == [1, 0, 0]
    write_files(tmp_path, {f"{OWN}/blocks/new.py": ""})
    assert "run tandem gen" in run("serve", "--workforce", tmp_path, "--port", 0, "--home", tmp_path / "home").stderr
    write_files(tmp_path, {f"{OWN}/blocks/Bad_Name.py": ""})
    assert "Bad_Name.py" in run("gen", tmp_path).stderr
    assert not (tmp_path / "ran").exists()


def test_the_example_is_hired():
    billing, _ = json.loads(run("roster", Path(__file__).parents[2] / "examples/workforce", "--json").stdout)["workers"]
    assert (billing["packages"], billing["tools"]) == (["refunds"], ["issue-refund", "lookup-invoice"])


def test_a_blocks_schema_and_checks_come_from_its_signature():
    @tandem.packages.block
    def pay_back(json: str, amount: float = Field(gt=0), note: str = Field("none", max_length=9)):
        """Pays.

        Args:
            json: Any name will do.
        """

    assert (pay_back.name, pay_back.spec.description, pay_back.spec.parameters["required"]) == (
        "pay-back",
        "Pays.",
        ["json", "amount"],
    )
    assert pay_back.spec.parameters["properties"]["json"]["description"] == "Any name will do."
    assert pay_back.keywords('{"json": "x", "amount": 2}', None) == {"json": "x", "amount": 2, "note": "none"}
    with pytest.raises(ValueError, match="greater than 0"):
        pay_back.keywords('{"json": "x", "amount": -2}', None)
