"""Whether the test judge has earned the right to act: its precision at coverage, against the structural reading."""

from collections.abc import Sequence

from tandem.actors.chat.request import Json

SURE = 0.8  # the judge acts only on answers this sure, so this is the threshold that must pass
MIN_PRECISION = 0.95
MIN_COVERAGE = 0.3
MIN_ROWS = 50
ROWS_READ = 5_000

_THRESHOLDS = (0.5, 0.6, 0.7, SURE, 0.9, 0.95)


def _at(threshold: float, rows: Sequence[Json]) -> Json:
    sure = [row for row in rows if row["p"] >= threshold]
    if not sure:
        return {"threshold": threshold, "coverage": 0.0, "precision": None}
    agreeing = [row for row in sure if row["label"] == row["structural"]]
    return {
        "threshold": threshold,
        "coverage": len(sure) / len(rows),
        "precision": len(agreeing) / len(sure),
    }


def judge_report(newest_first: Sequence[Json]) -> Json:
    """Only the model that answered last is counted: another's record says nothing about it."""
    model = newest_first[0]["model"] if newest_first else None
    rows = [row for row in newest_first if row["model"] == model]
    acting = _at(SURE, rows)
    passes = acting["coverage"] >= MIN_COVERAGE and acting["precision"] >= MIN_PRECISION
    return {
        "model": model,
        "rows": len(rows),
        "thresholds": [_at(threshold, rows) for threshold in _THRESHOLDS],
        "may_act": passes and len(rows) >= MIN_ROWS,
        "rule": f"precision {MIN_PRECISION} at coverage {MIN_COVERAGE}, for p >= {SURE}, on {MIN_ROWS}+ rows",
    }
