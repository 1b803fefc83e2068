"""What tuning finds, and how it is filed."""

from dataclasses import dataclass

from tandem.actors.chat.request import Json
from tandem.ops.client import Client


@dataclass(frozen=True, slots=True)
class Change:
    package: str  # or a guard
    mode: str
    title: str
    measured: Json  # on the report half: `with` has the change
    text: str = ""

    @property
    def reason(self) -> str:
        measured = self.measured
        counts = (
            f"{measured['with']['passed']} of {measured['n']} passed, against {measured['without']['passed']} today"
        )
        return f"On cases that it was not drafted from, {counts}."


def propose(client: Client, change: Change) -> bool:
    """False if it has been filed before: what an admin has rejected stays rejected."""
    for known in client.call("GET", "/v1/conductor/proposals")["proposals"]:
        if (known["package"], known["mode"], known["text"]) == (change.package, change.mode, change.text):
            return False
    low, high = change.measured["interval"]
    evidence = {"cases": change.measured["n"], "gain": change.measured["delta"], "at_least": low, "at_most": high}
    body = {"package": change.package, "mode": change.mode, "title": change.title, "text": change.text}
    client.call("POST", "/v1/conductor/proposals", body | {"reason": change.reason, "evidence": evidence})
    return True
