"""A file that grants tools fails closed: a line that YAML would swallow is refused."""

import re

from tandem.packages.frontmatter import FileError, Markdown

_KEY = re.compile(r"""["']?([A-Za-z_][\w .-]*?)["']?[ \t]*:""")
_SETTING = re.compile(
    r"\W*(flow|model|tools|packages|capabilities|skills|delegates|(?-i:rules))\W{0,2}\s*[:=]", re.IGNORECASE
)


def refuse_swallowed_lines(file: Markdown) -> None:
    """` tools: []` after a description would join it, and leave the worker all of its tools."""
    key = None
    seen = set()
    for number, line in enumerate(file.source.split("\n"), file.first_line):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if found := _KEY.match(line):
            key = found[1]
            if key in seen:
                raise FileError(f"`{key}` is given twice", number)
            seen.add(key)
            continue
        is_in_a_collection = isinstance(file.fields.get(key or ""), dict | list)
        setting = _SETTING.match(line)
        if setting and not is_in_a_collection and not (key is None and setting[1] in file.fields):
            raise FileError(f"write `{setting[1].lower()}:` at the very start of its line, with a colon", number)
        if key and not is_in_a_collection and not line[0].isspace():
            raise FileError("this line is neither `key: value` nor indented under one", number)
