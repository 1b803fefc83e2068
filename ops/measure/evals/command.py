"""`tandem eval`."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.ops.client import Client
from tandem.ops.measure.evals.live_package import LivePackage
from tandem.packages import frontmatter

GUARD = "guard:"


def evaluate(
    package: str,
    url: Annotated[str | None, Option(help="The server. [default: TANDEM_URL]")] = None,
    limit: Annotated[int | None, Option(min=1, help="Only the first N cases.")] = None,
    run_code: Annotated[bool, Option("--run-code", help="Allow checks that run the model's code.")] = False,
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
    tasks: Annotated[bool, Option("--tasks", help="Measure on the agent tasks of `tandem bench tasks`.")] = False,
) -> None:
    """Measure whether a package, guard:NAME or tandem-coaching helps this server's model."""
    from tandem.api.conductor.evidence import COACHING
    from tandem.ops.measure.evals import on_tasks
    from tandem.ops.measure.evals.cases import find_set, read_set
    from tandem.ops.measure.evals.run import Answers, compare
    from tandem.ops.measure.subjects import ChatClient

    client = ChatClient(url, home)
    folder = home or Settings().home
    model = served_model(client)
    runner = on_tasks.served_runner(client, model, None if fresh else folder / "evals", concurrency)
    chosen_tasks = on_tasks.tasks_of(split, run_code=run_code)[:limit] if tasks or package.startswith(GUARD) else []
    about = {"package": package, "model": model, "split": split}
    with resumable():
        if package.startswith(GUARD):
            guard, modes = package.removeprefix(GUARD), on_tasks.served_plan(client)["guards"]
            if modes.get(guard) != "on":
                raise TandemError(f"{guard!r} is no guard that is on; there are {', '.join(modes)}.")
            _print(about | on_tasks.gain_of_guard(runner, chosen_tasks, guard), as_json)
            return
        if package == COACHING[0]:
            about["text_sha256"] = COACHING[1]
            _keep(client, about | on_tasks.gain_of_coaching(runner, on_tasks.coaching_tasks(split)[:limit]), as_json)
            return

        live = LivePackage.read(client, package)
        if (source := _candidate(client, package, text, proposal)) is not None:
            live = live.with_text(source)
        if tasks:
            measured = on_tasks.gain_of_note(runner, chosen_tasks, live.note)
        else:
            eval_set = read_set(cases or find_set(package, live.folder, folder))
            chosen = eval_set.chosen(split, limit, run_code=run_code)
            answers = Answers(client, live.model, folder / "evals" / "answers")
            measured = compare(eval_set, chosen, live.note, answers, concurrency=concurrency, fresh=fresh)
    _keep(client, live.result(split, measured), as_json)


def _keep(client: Client, result: Json, as_json: bool) -> None:
    _print(result, as_json)
    if result["split"] != "tune":
        client.call("POST", "/v1/conductor/evals", result)


def served_model(client: Client) -> str:
    return str(client.call("GET", "/v1/conductor/evals")["model"])


@contextlib.contextmanager
def resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("\nInterrupted. The same command goes on from here.", file=sys.stderr, flush=True)
        os._exit(130)  # without waiting for the answers in flight, which the server then drops


def _print(result: Json, as_json: bool) -> None:
    print(json.dumps(result) if as_json else described(result), flush=True)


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


def described(result: Json) -> str:
    lines = [f"{result['package']} on {result['model']}: {result['verdict']}"]
    for side in ("with", "without"):
        run = result[side]
        passed = f"{run['passed']} of {result['n']} passed ({run['rate']:.0%})"
        tokens = f"{run['prompt_tokens']:.0f} + {run['completion_tokens']:.0f} tokens"
        wrong = f", {run['wrong_changes']} with a wrong change" if "wrong_changes" in run else ""
        lines.append(f"  {side:<8} {passed}{wrong}; {tokens} and {run['seconds']:.1f} s a prompt")
    points = 100 * result["delta"]
    low, high = (100 * bound for bound in result["interval"])
    lines.append(f"  difference {points:+.0f} points (95 % interval {low:+.0f} to {high:+.0f})")
    return "\n".join(lines)
