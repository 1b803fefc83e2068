"""Open WebUI. Its requests for tags and follow-ups count as titles."""

from tandem.api.reading.clients.adapter import Client

OPEN_WEBUI = Client("open-webui", signs={"calculate_timestamp": "days_ago"}, title=r"### Task:(?s:.*)<chat_history>")
