"""The API actor: routes, the conductor and the window scheduler."""

from tandem.packages import compat  # noqa: F401 - before any module that has former names
