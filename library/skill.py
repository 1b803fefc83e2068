"""One SKILL.md file."""

import re
from dataclasses import dataclass, field
from itertools import islice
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
    name = name.encode(errors="ignore").decode()
    name = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:64]
    if name == "search":  # /v1/library/search is the search route
        return "search-skill"
    return name


def read_skill(path: Path) -> Skill:
    document = frontmatter.parse(frontmatter.read_text(path))
    name = safe_name(document.text("name")) or safe_name(path.parent.name)
    description = document.text("description")[:MAX_DESCRIPTION_CHARS]
    if not name:
        raise FileError("neither `name` nor the folder's name has a letter or a digit in it")
    if not description:
        line = document.lines.get("description", 1)
        raise FileError("the frontmatter needs a `description`", line)
    body, reference = _split(document.body)
    return Skill(
        name=name,
        description=description,
        body=body,
        reference=reference,
        frontmatter=document.written,
        folder=str(path.parent).encode(errors="replace").decode(),
    )


def _split(text: str) -> tuple[str, str]:
    for heading in islice(_REFERENCE.finditer(text), _MAX_HEADINGS_TRIED):
        body = text[: heading.start()]
        if not open_fence(body):
            return body.strip(), text[heading.end() :].strip()
    return text.strip(), ""
