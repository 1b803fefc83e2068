"""Cline and its forks, which end their work through a tool."""

from tandem.api.reading.clients.adapter import Client

CLINE = Client(
    "cline",
    signs={"attempt_completion": "result"},
    folder=r"Current (?:Working|Workspace) Directory(?:: | \()(.+?)(?:\) Files|\n)",
    denial=r"\AThe user denied this operation",
    instruction=r"following feedback:",
    job=r"\ACommand is (still running)",
    numbers_lines=("read_file",),
    ending_tools={"attempt_completion": "result"},
    moving_tags=("environment_details",),
    users_tags=("task", "user_message"),
)
