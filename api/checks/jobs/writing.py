"""The model's answers in a job: which place each is asked for, and the edit that it comes to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tandem.api.checks.jobs import prompts
from tandem.api.checks.jobs.desk import Desk
from tandem.api.checks.jobs.editing import hunks_for
from tandem.api.checks.jobs.project import Project
from tandem.api.code.exporting import exported, package_file
from tandem.api.code.hunks import Hunk
from tandem.api.code.places import Place, places_in
from tandem.api.code.ranking import code_names_in, names_in
from tandem.api.code.rewriting import UnusableError, rewritten
from tandem.api.code.showing import MAX_PLACE_CHARS, first_that_fit, signatures

PLACES_SHOWN = 3
# For each answer, the rank of the place that it rewrites. A model that sees one function changes it; one that sees
# three copies the first.
ORDER_OF_PLACES = (0, 0, 1, 2, 0, 1, 0, 0)


def new_name(project: Project) -> str:
    """Of a function that the request wants added. Empty if it is about one that is there."""
    request = project.request
    known = {place.name for place in project.places() if place.is_a_function}
    text = "\n".join(project.files.values())
    new = [name for name in code_names_in(request) if not re.search(rf"\b{name}(?:\(|\b *[=:.])", text)]
    new = [
        name
        for name in new
        if (len(name) > 1 and not project.findings.counts.get(name.removesuffix("s"))) or f"{name}(" in request
    ]
    called = [name for name in new if re.search(rf"\b{name}\([\w, *]*\)", request, re.ASCII)]
    alone = [] if known.intersection(code_names_in(request)) else [name for name in new if f"`{name}`" in request]
    return next(iter(called or alone), "")


@dataclass(frozen=True, slots=True)
class Writer:
    desk: Desk
    project: Project
    ranked: Sequence[Place]
    to_add: str  # a function's name

    def _for_an_addition(self) -> list[Place]:
        """First comes one beside which it belongs: in the class or the package that the request names."""
        request, words = self.project.request, names_in(self.project.request)
        package = re.search(rf"(\w+)\.{self.to_add}\b", request)

        def is_beside(place: Place) -> bool:
            return place.owner in words or bool(package and place.path.endswith(f"{package[1]}/__init__.py"))

        functions = [place for place in self.ranked if place.is_a_function] or self.ranked
        home = next(filter(is_beside, functions), functions[0])
        return first_that_fit(dict.fromkeys([home, *functions]), PLACES_SHOWN) or [home]

    async def read_the_package(self) -> None:
        """Which may have to export a new function."""
        path = self._for_an_addition()[0].path
        if self.to_add and path.endswith(".py") and "/" in path:
            await self.project.read(self.desk, [package_file(path)])

    async def answer(self, number: int, facts: Sequence[str]) -> list[Hunk]:
        """Raises `UnusableError`."""
        request, files = self.project.request, self.project.files
        if self.to_add:
            places = self._for_an_addition()
            others = signatures(
                [one for one in places_in(places[0].path, files[places[0].path]) if one not in places], places[0].owner
            )
            asked = prompts.adding(self.to_add, places, others, request, facts, seed=number)
        else:
            fitting = [place for place in self.ranked if len(place.code) <= MAX_PLACE_CHARS]
            ranks = [rank % len(fitting) for rank in ORDER_OF_PLACES]
            places = [fitting[ranks[number]]]
            # What a test says helps as often as it misleads, so every other answer for a place goes without it.
            earlier = ranks[:number].count(ranks[number])
            asked = prompts.rewriting(places[0], request, facts if earlier % 2 else (), seed=number * (earlier > 1))
        written = prompts.whole_answer(asked, await self.desk.helpers.write(asked))
        changed = rewritten(written, places, files, names_in(request))
        if self.to_add and not any(self.to_add in text for text in changed.values()):
            raise UnusableError(f"That code has no `{self.to_add}`.")
        path = places[0].path
        if path.endswith(".py") and re.search(rf"(?m)^def (?!_){self.to_add}\(", changed.get(path, "")):
            changed |= exported(self.to_add, path, files | changed)
        return hunks_for(self.project, changed)
