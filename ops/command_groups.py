"""The list of commands in `tandem --help`, under headings."""

from typing import TYPE_CHECKING

from typer.core import TyperGroup

if TYPE_CHECKING:
    from typer._click import Context, HelpFormatter

_GROUPS = {
    "Every day": ("serve", "run", "launch", "models", "status", "stop"),
    "Watching and guiding": ("chat", "trace", "logs", "rules", "packages"),
    "Setting up and upkeep": ("doctor", "service", "inspect", "backup", "migrate", "node"),
    "Tools for agents, and workers": ("mcp", "ask", "drive", "gen", "roster"),
    "Measuring": ("bench", "eval", "tune", "judge-report", "equivalence"),
}
_MARGINS = 6  # around the column of names


class GroupedCommands(TyperGroup):
    """Typer has headings only in its Rich output, which would take `[default: ...]` in a help text for markup."""

    def format_commands(self, ctx: "Context", formatter: "HelpFormatter") -> None:
        name_width = max(map(len, self.commands))
        help_width = formatter.width - _MARGINS - name_width
        for heading, names in _GROUPS.items():
            rows = [(name.ljust(name_width), self.commands[name].get_short_help_str(help_width)) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)
