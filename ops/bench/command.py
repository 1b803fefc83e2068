"""`tandem bench`."""

import json
import pkgutil
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from tandem.ops.measure.figures import Options

SUITES = {
    "speed": "bench.speed:measure",
    "steps": "bench.steps:measure",
    "router": "bench.router:measure",
    "library": "bench.library:measure",
    "deciders": "measure.suites.deciders:measure",
    "windows": "bench.windows:measure",
    "engine": "bench.engine:measure",
    "restart": "bench.restart:measure",
    "swaps": "bench.swaps:measure",
    "proxy": "bench.proxy:measure",
    "steering": "bench.steering:measure",
    "costs": "bench.costs:measure",
    "hangs": "bench.hangs:measure",
    "store": "bench.store:measure",
    "kit": "bench.kit:measure",
    "workers": "bench.workers:measure",
    "soak": "bench.soak:measure",
    "tasks": "measure.suites.tasks:measure",
    "calls": "measure.suites.calls:measure",
    "when-to-call": "measure.suites.when_to_call:measure",
    "replay": "measure.suites.replay:measure",
    "meanings": "measure.suites.meanings:measure",
    "judge": "measure.suites.meanings:measure_runs",
}


def _parse_peers(pairs: list[str]) -> dict[str, str]:
    peers = {}
    for pair in pairs:
        if "=" not in pair:
            raise BadParameter("write --peer as NAME=URL")
        name, _, address = pair.partition("=")
        peers[name] = address
    return peers


def bench(
    suites: Annotated[list[str] | None, Argument(help=f"Of {', '.join(SUITES)}. [default: speed]")] = None,
    url: Annotated[
        str | None, Option(help="The server, for speed, steps, router, deciders, workers, tasks and calls.")
    ] = None,
    home: Annotated[Path | None, Option(help="That server's home, for its admin token.")] = None,
    peer: Annotated[list[str] | None, Option(metavar="NAME=URL", help="Another OpenAI-compatible server.")] = None,
    rows: Annotated[
        str,
        Option(help="Of speed: decode,prefill,long,streams,rewrite,agents. Of tasks: ids, worlds. Of calls: kinds."),
    ] = "",
    rounds: Annotated[int, Option(min=1)] = 3,
    model: Annotated[str | None, Option(help="For the suites that start a server of their own.")] = None,
    data: Annotated[
        Path | None, Option(exists=True, help="A folder with the public sets; for replay, sessions.")
    ] = None,
    laya: Annotated[Path | None, Option(exists=True, help="A Laya-format folder, for windows.")] = None,
    minutes: Annotated[float, Option(min=0.1, help="Of the soak.")] = 20,
    as_json: Annotated[bool, Option("--json")] = False,
    subjects: Annotated[str, Option(help="For tasks and calls, beside the peers.")] = "served,raw",
    half: Annotated[str, Option(metavar="tune|report", help="Of tasks and calls.")] = "report",
    jobs: Annotated[int, Option(min=1, help="Tasks or calls at once.")] = 1,
    out: Annotated[Path | None, Option(file_okay=False, help="Keeps transcripts, and resumes from them.")] = None,
    ablate: Annotated[bool, Option("--ablate", help="Run tasks again without each guard that acted.")] = False,
    run_code: Annotated[bool, Option("--run-code", help="Allow tasks that run the model's commands.")] = False,
    tasks: Annotated[Path | None, Option(exists=True, dir_okay=False, help="A YAML file of your own tasks.")] = None,
) -> None:
    """Measure speed and accuracy, beside peers in the same run."""
    if unknown := set(suites or []) - set(SUITES):
        raise BadParameter(f"there is no suite {min(unknown)!r}; there are {', '.join(SUITES)}")
    if half not in ("tune", "report"):
        raise BadParameter("--half is tune or report")
    options = Options(
        url=url,
        home=home,
        peers=_parse_peers(peer or []),
        rows=tuple(row for row in rows.split(",") if row),
        rounds=rounds,
        model=model,
        data=data,
        laya=laya,
        minutes=minutes,
        subjects=tuple(name for name in subjects.split(",") if name),
        half=half,
        jobs=jobs,
        out=out,
        ablate=ablate,
        run_code=run_code,
        tasks=tasks,
    )
    figures = []
    for suite in suites or ["speed"]:
        measure = pkgutil.resolve_name(f"tandem.ops.{SUITES[suite]}")
        for figure in measure(options):
            figures.append({"suite": suite} | asdict(figure))
            if not as_json:
                print(figure, flush=True)
    if as_json:
        print(json.dumps({"figures": figures}))
