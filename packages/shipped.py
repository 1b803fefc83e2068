"""The packages that come with Tandem: one Markdown file each, with its settings as frontmatter."""

from pathlib import Path

from tandem.packages import frontmatter
from tandem.packages.package import Package

TEXTS = Path(__file__).parent / "texts"


def shipped_packages() -> dict[str, Package]:
    files = {path.stem: frontmatter.parse(frontmatter.read_text(path)) for path in sorted(TEXTS.glob("*.md"))}
    return {name: Package.model_validate(file.fields | {"text": file.body}) for name, file in files.items()}
