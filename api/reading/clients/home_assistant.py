"""Home Assistant, whose answers are read aloud."""

from tandem.api.reading.clients.adapter import Client

HOME_ASSISTANT = Client(
    "home-assistant",
    signs={"HassTurnOn": "name", "HassTurnOff": "name", "GetLiveContext": "name"},
    is_spoken=True,
    shuffles_tools=True,
)
