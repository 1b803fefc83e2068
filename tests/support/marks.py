import pytest


def mostly_long(cases, *, quick):
    """For slow cases of one kind: `make test` runs those named, and `make test-long` the rest."""
    assert set(quick) <= set(cases)
    return [pytest.param(case, marks=() if case in quick else pytest.mark.long) for case in cases]
