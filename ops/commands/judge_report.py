"""The test judge's record, as `tandem judge-report` prints it."""

import json

from tandem.actors.chat.request import Json
from tandem.ops.client import Client
from tandem.ops.options import AsJson, Home, Url


def _table(report: Json) -> str:
    model = report["model"] or "no model yet"
    lines = [f"{report['rows']} judged runs, by {model}", "threshold  coverage  precision"]
    for row in report["thresholds"]:
        precision = "-"
        if row["precision"] is not None:
            precision = f"{row['precision']:.2f}"
        lines.append(f"{row['threshold']:>9.2f}  {row['coverage']:>8.2f}  {precision:>9}")
    verdict = "may act" if report["may_act"] else "may not act"
    lines.append(f"The judge {verdict}. The rule: {report['rule']}.")
    return "\n".join(lines)


def judge_report(url: Url = None, home: Home = None, as_json: AsJson = False) -> None:
    """Show the test judge's precision at coverage, against the structural reading."""
    report = Client(url, home).call("GET", "/v1/conductor/judge-report")
    if as_json:
        print(json.dumps(report))
    else:
        print(_table(report))
