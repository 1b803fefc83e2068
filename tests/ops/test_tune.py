import json
import re

import pytest

from tandem.ops.measure.evals.on_tasks import tasks_of
from tandem.ops.measure.tune.guards import harmful_guards
from tests.support.backend import call
from tests.support.server import Server, unique, write_files

QUIZ = [{"prompt": f"Question {n}", "pattern": "plum", "split": ["tune", "report"][n // 20]} for n in range(40)]


def pupil(rule, helped):
    """Drafts `rule`, and believes "Say plum" on the questions that are `helped`."""

    def answer(handler):
        prompt = handler.body["messages"][-1]["content"]
        if "got these tasks wrong" in prompt:
            assert all(int(number) < 20 for number in re.findall(r"Question (\d+)", prompt))
            return rule
        number = int(re.search(r"\d+", prompt)[0])
        if "Say fig" in prompt:
            return "fig"
        return "plum" if number % 2 or ("Say plum" in prompt and number in helped) else "pear"

    return answer


def tuned(proxy, tmp_path, name, *flags):
    cases = write_files(tmp_path, {"set.yaml": json.dumps({"cases": QUIZ})}) / "set.yaml"
    done = proxy.command("tune", name, "--cases", cases, "--home", tmp_path, *flags)
    assert done.returncode == 0, done.stderr
    return [found for found in proxy.read("proposals")["proposals"] if found["package"] == name]


def package(proxy, text):
    name = re.sub(r"\W", "", unique("tuned"))
    proxy.save("packages", lambda document: document["packages"].update({name: {"text": text}}))
    return name


def test_it_finds_a_planted_gain_within_a_budget_and_changes_nothing_itself(proxy, backend, tmp_path):
    backend.default = pupil("Say plum.", range(40))
    name = package(proxy, "Be brief.")
    assert (tuned(proxy, tmp_path, name, "--minutes=0"), backend.requests) == ([], [])
    (proposal,) = tuned(proxy, tmp_path, name)
    assert (proposal["proposed_text"], proposal["evidence"]["gain"]) == ("Be brief.\n\nSay plum.", 0.5)
    assert proxy.read(f"packages/{name}")["text"] == "Be brief."

    backend.requests = []
    assert (tuned(proxy, tmp_path, name), backend.requests) == ([proposal], [])


@pytest.mark.parametrize("helped", [(), range(20)], ids=["nowhere", "only where it was drafted"])
def test_it_proposes_nothing_when_nothing_helps(proxy, backend, tmp_path, helped):
    backend.default = pupil("Say plum.", helped)
    assert tuned(proxy, tmp_path, package(proxy, "Be brief.")) == []


def test_a_text_that_hurts_is_to_be_switched_off(proxy, backend, tmp_path):
    backend.default = pupil("Think.", ())
    name = package(proxy, "Say fig.")
    (proposal,) = tuned(proxy, tmp_path, name)
    proxy.admin.post(f"/v1/conductor/proposals/{proposal['id']}/apply").raise_for_status()
    assert proxy.read(f"packages/{name}")["enabled"] is False


class Runner:
    """Every task fails for as long as `false_success` acts."""

    def run(self, tasks, finished=False):
        return [{"finished": finished, "guards": ["false_success", "repair"], "completions": [], "seconds": 1}] * len(
            tasks
        )

    def without(self, guard, tasks, with_it):
        return self.run(tasks, guard == "false_success")


def test_a_guard_that_costs_tasks_is_found_and_can_be_switched_off(proxy):
    (change,) = harmful_guards(Runner(), run_code=False)
    body = {"package": change.package, "mode": change.mode, "title": change.title}
    proxy.admin.post("/v1/conductor/proposals", json=body).raise_for_status()
    proposal = next(found for found in proxy.read("proposals")["proposals"] if found["package"] == "false_success")
    proxy.admin.post(f"/v1/conductor/proposals/{proposal['id']}/apply").raise_for_status()
    assert proxy.read("documents/profiles")["document"]["profiles"]["coding"]["guards"]["false_success"] == "off"


def test_an_eval_scores_a_guard_on_agent_tasks(backend, tmp_path):
    (first,) = tasks_of("tune", run_code=False)[:1]

    def forgetful(handler):
        last = handler.body["messages"][-1]
        if "No call has changed anything" in last["content"]:
            return [call(name, **arguments) for name, arguments in first.calls]
        return "I have completed it successfully."

    backend.default = forgetful
    flags = (*backend.flags, "--deciders", "minilm", "--coaching", "safe")  # only a coached model is asked again
    with Server(tmp_path / "served", *flags) as server:
        done = server.command("eval", "guard:false_success", "--split=tune", "--limit=1", "--json", "--home", tmp_path)
    result = json.loads(done.stdout)
    assert (result["with"]["passed"], result["without"]["passed"]) == (1, 0)
