"""Skills: reading SKILL.md files and searching them."""

from tandem.packages import compat  # noqa: F401 - before any module that has former names
