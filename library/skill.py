"""One SKILL.md file."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import regex

from tandem.library.skill_files import list_files, searched_text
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
    files: tuple[str, ...] = ()  # beside SKILL.md, by their paths in its folder
    keywords: str = ""  # searched, and never shown: `when_to_use`, and the text of its files
    manual: bool = False  # only its user may call for it
    warning: str = ""  # it has loaded, but perhaps not as its author meant

    def fits(self, turn_class: str) -> bool:
        return self.classes is None or turn_class in self.classes


def safe_name(name: str) -> str:
    """A name goes into URLs, headers and shell commands. To `re`, a vowel sign would be no part of a word."""
    name = unicodedata.normalize("NFC", name.encode(errors="ignore").decode())
    name = regex.sub(r"[^\w.-]+", "-", name).strip(".-")[:64]
    if name == "search":  # /v1/library/search is the search route
        return "search-skill"
    return name


def read_skill(path: Path) -> Skill:
    document = frontmatter.parse(frontmatter.read_text(path, warns=False))
    files = list_files(path.parent, document.body)
    name = safe_name(document.text("name")) or safe_name(path.parent.name)
    description = (document.text("description") or _first_paragraph(document.body))[:MAX_DESCRIPTION_CHARS]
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
        files=files,
        keywords=f"{document.text('when_to_use')}\n{searched_text(path.parent, files)}".strip(),
        manual=document.is_manual_skill,
        warning=frontmatter.encoding_warning(path.read_bytes()),
    )


def _first_paragraph(body: str) -> str:
    prose = re.sub(r"(?m)^#.*$", "", body.partition("```")[0])
    return " ".join(re.split(r"\n\s*\n", prose.strip(), maxsplit=1)[0].split())


def _split(text: str) -> tuple[str, str]:
    for heading in islice(_REFERENCE.finditer(text), _MAX_HEADINGS_TRIED):
        body = text[: heading.start()]
        if not open_fence(body):
            return body.strip(), text[heading.end() :].strip()
    return text.strip(), ""
