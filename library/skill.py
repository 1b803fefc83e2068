"""One SKILL.md file."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from tandem.packages import frontmatter
from tandem.packages.frontmatter import FileError
from tandem.packages.package import open_fence

MAX_DESCRIPTION_CHARS = 4096

_REFERENCE = re.compile(r"^## Reference[^\S\n]*$", re.MULTILINE)
_MAX_HEADINGS_TRIED = 20


@dataclass(frozen=True, slots=True)
class Skill:
    name: str
    description: str
    body: str  # what goes into a note
    reference: str = ""  # what the model reads on request
    classes: tuple[str, ...] | None = None  # None: it fits every class
    frontmatter: dict[str, str] = field(default_factory=dict)
    folder: str = field(default="", compare=False)

    def fits(self, turn_class: str) -> bool:
        return self.classes is None or turn_class in self.classes


def safe_name(name: str) -> str:
    """A name goes into URLs, headers and shell commands."""
    name = re.sub(r"[^\w.-]+", "-", name.encode(errors="ignore").decode()).strip(".-")[:64]
    return "search-skill" if name == "search" else name  # /v1/library/search is the search route


def read_skill(path: Path) -> Skill:
    document = frontmatter.parse(frontmatter.read_text(path))
    name = safe_name(document.text("name")) or safe_name(path.parent.name)
    description = document.text("description")[:MAX_DESCRIPTION_CHARS]
    if not name:
        raise FileError("neither `name` nor the folder's name has a letter or a digit in it")
    if not description:
        raise FileError("the frontmatter needs a `description`", document.lines.get("description", 1))
    body, reference = _split(document.body)
    return Skill(
        name,
        description,
        body,
        reference,
        frontmatter=document.written,
        folder=str(path.parent).encode(errors="replace").decode(),
    )


def _split(text: str) -> tuple[str, str]:
    for heading, _ in zip(_REFERENCE.finditer(text), range(_MAX_HEADINGS_TRIED), strict=False):
        body = text[: heading.start()]
        if not open_fence(body):
            return body.strip(), text[heading.end() :].strip()
    return text.strip(), ""
