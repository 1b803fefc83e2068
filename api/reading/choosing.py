"""Which of the rows that a chat has shown its user's request is about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, time

from tandem.actors.chat.request import Json
from tandem.api.reading.arguments import range_arguments
from tandem.api.reading.meanings import EXCEPTS, Meanings
from tandem.api.reading.quantities import moment_in
from tandem.api.reading.results import Step
from tandem.api.reading.rows import id_column, is_cut, moment_of, rows_of
from tandem.api.reading.terms import terms_of, terms_of_a_value
from tandem.api.reading.tools import choices_of
from tandem.api.reading.wish import Wish

MAX_ROWS_COMPARED = 500  # the latest

MAX_CELL_CHARS = 80  # a longer one is a text, and no name


@dataclass(frozen=True, slots=True)
class Found:
    row: Json
    id_column: str | None
    looks: list[Step]  # that have shown it

    @property
    def id(self) -> str:
        return str(self.row[self.id_column]) if self.id_column else ""

    @property
    def kind(self) -> object:
        return self.id_column or frozenset(self.row)


def rows_seen(meanings: Meanings, looks: Iterable[Step]) -> list[Found]:
    """Each once, as it was last shown."""
    found: dict[tuple[str, str], Found] = {}
    for step in looks:
        for row in rows_of(step):
            column = id_column(meanings, row)
            key = (column, str(row[column])) if column else ("", repr(row))
            found[key] = Found(row, column, [*(found.pop(key).looks if key in found else ()), step])
    return list(found.values())[-MAX_ROWS_COMPARED:]


def _cells(row: Json) -> dict[str, frozenset[str]]:
    texts = {key: cell for key, cell in row.items() if isinstance(cell, str) and len(cell) <= MAX_CELL_CHARS}
    return {key: terms_of_a_value(text) for key, text in texts.items() if not moment_in(text)}


class Choosing:
    def __init__(self, wish: Wish, rows: Sequence[Found], new_values: Iterable[object] = ()) -> None:
        """`rows` are of one kind. `new_values` are what a change would put there, which does not describe the row."""
        texts = list(map(str, new_values))
        new_days = {moment.date() for moment in map(moment_in, texts) if moment}
        self._wish = wish
        self._rows = rows
        self._terms = wish.terms - terms_of(" ".join(text for text in texts if len(text) <= MAX_CELL_CHARS))
        self._all_days = set(wish.days.values())
        self._days = self._all_days - new_days
        self._named_columns = {key for found in rows for key, terms in self._choices(found) if self._is_named(terms)}
        self._names: frozenset[str] = frozenset()
        if wish.is_about_all:  # a list may hold none that is meant, so the best fit is not enough
            self._named_columns |= {
                key for found in rows for key, cell in _cells(found.row).items() if cell and self._is_named(cell)
            }
            self._names = wish.capitalised & self._terms
        self._fits = {id(found): self._fit(found) for found in rows}

    @property
    def is_explicit(self) -> bool:
        """The request names a whole cell, a name or a day. A shared word may be chance."""
        return bool(self._days or self._named_columns or self._names)

    def _is_named(self, cell: frozenset[str], share: float = 1.0) -> bool:
        """ "Kerry Brown" is not named by "Riley Brown", and a number alone names nothing."""
        shared = cell & self._terms
        is_another = any(shared & name and (name & self._terms) - cell and cell - shared for name in self._wish.names)
        return not all(map(str.isdigit, shared)) and len(shared) >= share * len(cell) and not is_another

    def _choices(self, found: Found) -> Iterable[tuple[str, frozenset[str]]]:
        """The values that a column is known to take, by the choices of the search that has shown the row."""
        search = found.looks[-1].tool
        return ((key, terms_of_a_value(str(one))) for key in search.properties for one in choices_of(search, key))

    def _fit(self, found: Found) -> frozenset[object]:
        """What the request says that is true of the row. Empty if it also says what is not."""
        cells = _cells(found.row)
        named = {key: cell & self._terms for key, cell in cells.items() if self._is_named(cell, share=0.5)}
        days = {moment.date() for moment in map(moment_in, found.row.values()) if moment}
        if (self._named_columns & cells.keys()) - named.keys() or (
            len(self._days) == 1 and days and not days & self._all_days
        ):
            return frozenset()
        whole_text = terms_of(str(found.row.values())[:4_000])
        if not self._names <= whole_text | terms_of(str([look.arguments for look in found.looks])):
            return frozenset()
        searched = (
            terms_of(str(value)) for look in found.looks for value in look.arguments.values() if not moment_in(value)
        )
        by_search = [terms for terms in searched if terms <= self._terms and (terms & whole_text or len(cells) < 2)]
        ids = {found.id} if terms_of(found.id) <= self._terms and found.id in self._wish.text_without_days else set()
        return frozenset(ids - {""}).union(*named.values(), *by_search, days & self._all_days)

    def fitting_like(self, found: Found) -> list[Found]:
        """Empty if nothing in the request speaks for it, or if another row fits in all its ways and more."""
        fit = self._fits[id(found)]
        if any(fit < other for other in self._fits.values()):
            return []
        is_by_order_alone = self._wish.choice != "one" and not self.is_explicit
        return [other for other in self._rows if self._fits[id(other)] == fit] if fit or is_by_order_alone else []

    def meant_among(self, alike: Sequence[Found]) -> list[Found]:
        """Empty where the request does not tell, or where a list that was cut short may lack the one."""
        choice = self._wish.choice
        if self._wish.is_about_all and self._wish.has(EXCEPTS):  # the rows that it names are those to be spared
            return []
        if not alike or choice == "all":
            return list(alike)
        moments = {id(found): moment_of(found.row) for found in alike}
        if choice == "one" or None in moments.values():
            return list(alike) if len(alike) == 1 else []
        in_order = sorted(alike, key=lambda found: moments[id(found)] or datetime.min)
        if choice in ("next", "coming"):
            now = datetime.combine(self._wish.today, time())
            in_order = [found for found in in_order if (moments[id(found)] or now) >= now]
        if choice == "coming":
            return in_order
        meant = in_order[-1:] if choice == "last" else in_order[:1]
        return meant if meant and any(map(self._leaves_none_out, meant[0].looks)) else []

    def _leaves_none_out(self, look: Step) -> bool:
        """A search that begins or ends at a moment of the model's own choice may have passed the row over."""
        meanings = self._wish.meanings
        bounds = [moment_in(look.arguments.get(key)) for key in range_arguments(meanings, look.tool) or ()]
        is_own = any(bound and bound.date() not in {*self._all_days, self._wish.today} for bound in bounds[:1])
        is_newest_first = (moments := list(filter(None, map(moment_of, rows_of(look))))) == sorted(
            moments, reverse=True
        )
        return not is_own and (
            not is_cut(meanings, look) or (self._wish.choice == "last" and is_newest_first and len(moments) > 2)
        )

    def meant(self) -> list[Found]:
        """Of the rows that fit best."""
        best = max(self._rows, key=lambda found: len(self._fits[id(found)]), default=None)
        return self.meant_among(self.fitting_like(best)) if best else []

    def best(self) -> list[Found]:
        most = max(self._fits.values(), key=len, default=frozenset())
        return [found for found in self._rows if self._fits[id(found)] == most]
