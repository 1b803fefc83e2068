"""The tandem command, start-up and supervision."""

from tandem.packages import compat  # noqa: F401 - before any module that has former names
