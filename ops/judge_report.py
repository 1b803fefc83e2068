"""The test judge's record, as `tandem judge-report` prints it."""

from tandem.actors.chat.request import Json


def judge_table(report: Json) -> str:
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
