"""A grammar for each call, once the model has opened one."""

from dataclasses import replace

from tandem.api.checks.check import Check

CHECK = Check(
    "grammar",
    "Holds a call to the client's tools and their schemas as it is written.",
    whom="steered",
    needs_coaching_if_small=True,
    prepare=lambda _, request: replace(request, constrain_calls=True),
)
