"""The actors, the messages between them, and the settings."""

from tandem.packages import compat  # noqa: F401 - before any module that has former names
