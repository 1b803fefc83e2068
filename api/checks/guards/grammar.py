"""A grammar for each call, once the model has opened one."""

from dataclasses import replace

from tandem.api.checks.check import Check
from tandem.api.reading.records import are_checked_closely

CHECK = Check(
    "grammar",
    "Holds a call to the client's tools and their schemas as it is written.",
    whom="steered",
    suits=are_checked_closely,
    prepare=lambda _, request: replace(request, constrain_calls=True),
)
