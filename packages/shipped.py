"""The packages that come with Tandem: one Markdown file each, with settings as frontmatter."""

from pathlib import Path

from tandem.packages import frontmatter
from tandem.packages.package import Package

TEXTS = Path(__file__).parent / "texts"


def shipped_packages() -> dict[str, Package]:
    packages = {}
    for path in sorted(TEXTS.glob("*.md")):
        file = frontmatter.parse(frontmatter.read_text(path))
        packages[path.stem] = Package.model_validate(file.fields | {"text": file.body})
    return packages
