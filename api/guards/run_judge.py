"""What a decider is asked where rules cannot tell whether a command failed: its client gives no exit code."""

from functools import cache
from pathlib import Path

import yaml

from tandem.actors.messages.decider import Answer, Option, Question
from tandem.api.conductor.outcome import read_run
from tandem.api.guards.actions import Action

SURE = 0.9  # `tandem bench judge` measures the precision and the coverage at this threshold
READ_CHARS = 600  # from the end


@cache
def question() -> Question:
    examples = yaml.safe_load(Path(__file__).with_name("run_examples.yaml").read_text(encoding="utf-8"))
    failure = Option("failure", "an error, a crash or a failed test", tuple(examples["failure"]))
    clean = Option("clean", "it ran normally and succeeded", tuple(examples["clean"]))
    return Question("choice", "Does this output of a command show a failure?", (failure, clean))


def is_in_doubt(step: Action) -> bool:
    """What `cat` or `grep` prints may be a log of someone else's failure."""
    if step.kind != "shell" or step.only_looks or step.failed:
        return False
    return bool(step.result.strip()) and not read_run(step.result).certain


def text_to_judge(output: str) -> str:
    return output.strip()[-READ_CHARS:]


def is_sure_of_failure(answer: Answer) -> bool:
    return answer.probabilities[0] >= SURE
