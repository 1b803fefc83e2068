"""`tandem eval`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from typer import Option

from tandem.actors.chat import Json
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.ops.client import Client
from tandem.packages import frontmatter
from tandem.packages.note import SCRATCH, note_text, package_text, text_sha256
from tandem.packages.package import Package, estimate_tokens


def evaluate(
    package: str,
    url: Annotated[str | None, Option(help="The server. [default: TANDEM_URL]")] = None,
    limit: Annotated[int | None, Option(min=1, help="Only the first N cases.")] = None,
    run_code: Annotated[bool, Option("--run-code", help="Allow checks that run the model's code, as you.")] = False,
    as_json: Annotated[bool, Option("--json")] = False,
    cases: Annotated[Path | None, Option(help="An eval set. [default: the one beside the package]")] = None,
    split: Annotated[
        Literal["report", "tune", "all"], Option(help="Improve a text on tune, and judge it on report.")
    ] = "report",
    text: Annotated[Path | None, Option(help="Measure this file's text in place of the live one.")] = None,
    proposal: Annotated[str | None, Option(help="Measure the text as this pending proposal would leave it.")] = None,
    concurrency: Annotated[int, Option(min=1, max=64)] = 6,
    fresh: Annotated[bool, Option("--fresh", help="Ask again, though answers are kept from an earlier run.")] = False,
    home: Annotated[Path | None, Option(help="The server's home, for its admin token.")] = None,
) -> None:
    """Measure whether a package helps this server's model."""
    from tandem.ops.evals.cases import find_set, read_set
    from tandem.ops.evals.run import Answers, compare

    client = Client(url, home)
    folder = home or Settings().home
    live = client.call("GET", f"/v1/conductor/packages/{quote(package, safe='')}")
    eval_set = read_set(cases or find_set(package, live["folder"], folder))
    chosen = [case for case in eval_set.cases if split in (case.split, "all")][:limit]
    if not chosen:
        raise TandemError(f"The eval set has no case with `split: {split}`.")
    if not run_code and any(case.runs_code for case in chosen):
        raise TandemError("These checks run the model's code on this machine. Allow that with --run-code.")
    source = _candidate(client, package, text, proposal)
    settings = Package.model_validate(live["package"])
    if source is None:
        source = live["text"]
    else:
        max_tokens = max(settings.max_tokens, estimate_tokens(source))
        settings = settings.model_copy(update={"max_tokens": max_tokens})
    variables = {"tandem_url": client.url, "tandem_scratch": SCRATCH}
    note = note_text([package_text(package, settings, source, variables)])
    answers = Answers(client, live["model"], folder / "evals" / "answers")
    try:
        measured = compare(eval_set, chosen, note, answers, concurrency=concurrency, fresh=fresh)
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr, flush=True)
        os._exit(130)  # without waiting for the answers in flight, which the server then drops
    result = {
        "package": package,
        "model": live["model"],
        "text_sha256": text_sha256(package_text(package, settings, source, {})),
        "split": split,
    } | measured
    print(json.dumps(result) if as_json else _described(result), flush=True)
    if split != "tune":
        client.call("POST", "/v1/conductor/evals", result)


def _read_body(path: Path) -> str:
    try:
        written = frontmatter.read_text(path)
        if written.startswith("---"):
            return frontmatter.parse(written).body
        return written.strip()
    except frontmatter.FileError as error:
        raise TandemError(f"{path}, {error}.") from None


def _candidate(client: Client, package: str, text: Path | None, proposal: str | None) -> str | None:
    if text:
        return _read_body(text)
    if proposal is None:
        return None
    for found in client.call("GET", "/v1/conductor/proposals")["proposals"]:
        if (found["id"], found["package"], found["status"]) == (proposal, package, "pending"):
            return str(found["proposed_text"])
    raise TandemError(f"There is no pending proposal {proposal} about {package}.")


def _described(result: Json) -> str:
    lines = [f"{result['package']} on {result['model']}: {result['verdict']}"]
    for side in ("with", "without"):
        run = result[side]
        passed = f"{run['passed']} of {result['n']} passed ({run['rate']:.0%})"
        tokens = f"{run['prompt_tokens']:.0f} + {run['completion_tokens']:.0f} tokens"
        lines.append(f"  {side:<8} {passed}; {tokens} and {run['seconds']:.1f} s a prompt")
    points = 100 * result["delta"]
    low, high = (100 * bound for bound in result["interval"])
    lines.append(f"  difference {points:+.0f} points (95 % interval {low:+.0f} to {high:+.0f})")
    return "\n".join(lines)
