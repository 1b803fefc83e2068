"""A step's spans laid end to end, with no padding."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from tandem.actors.llm.runners.base import PlacedImage, Span


@dataclass(frozen=True, slots=True)
class ImageRows:
    """The part of an image that is in this step."""

    image: PlacedImage
    taken: slice  # of the image's tokens
    rows: list[int]  # of the step


@dataclass(frozen=True, slots=True)
class Batch:
    tokens: list[int]
    positions: list[int]  # each row's place in its sequence
    wanted: list[int]  # the rows whose logits are asked for
    spans: list[tuple[Span, slice]] = field(default_factory=list)  # each with its rows
    images: list[ImageRows] = field(default_factory=list)

    def add(self, span: Span, start: int) -> None:
        """`start` is how many tokens its state holds."""
        first_row = len(self.tokens)
        self.tokens.extend(max(token, -1) for token in span.tokens)  # an image's are too large for a tensor
        self.positions.extend(range(start, start + len(span.tokens)))
        self.wanted.extend(range(len(self.tokens) - span.logit_rows, len(self.tokens)))
        self.spans.append((span, slice(first_row, len(self.tokens))))
        self.images.extend(_image_rows(span, start, first_row))

    def visible_ends(self) -> list[int] | None:
        """For each row, where the positions that it may attend to end. None: each ends after itself."""
        indivisible = [part for part in self.images if part.image.indivisible]
        if not indivisible:
            return None
        ends = [position + 1 for position in self.positions]
        for part in indivisible:
            for row in part.rows:
                ends[row] = self.positions[part.rows[-1]] + 1
        return ends

    def grid_positions(self) -> list[list[int]] | None:
        """[3][rows]: time, row and column, for M-RoPE. None: no sequence here has an image with a grid."""
        if not any(image.grid for span, _ in self.spans for image in span.images):
            return None
        triples = [_on_grid(place, span.images) for span, rows in self.spans for place in self.positions[rows]]
        return [list(axis) for axis in zip(*triples, strict=True)]


def _image_rows(span: Span, start: int, first_row: int) -> Iterator[ImageRows]:
    for image in span.images:
        taken = slice(bisect_left(image.places, start), bisect_left(image.places, start + len(span.tokens)))
        if places := image.places[taken]:
            yield ImageRows(image, taken, [first_row + place - start for place in places])


def _on_grid(place: int, images: Sequence[PlacedImage]) -> tuple[int, int, int]:
    """An image takes only as many positions as its longer side has tokens."""
    saved = 0
    for image in images:
        if image.grid is None or place < image.places[0]:
            continue
        if place <= image.places[-1]:
            corner = image.places[0] - saved
            row, column = divmod(place - image.places[0], image.grid[1])
            return corner, corner + row, corner + column
        saved += len(image.places) - max(image.grid)
    return (place - saved,) * 3
