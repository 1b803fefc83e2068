"""A served package, and the note that it makes with its own text or with another."""

from dataclasses import dataclass
from typing import Self
from urllib.parse import quote

from tandem.actors.chat.request import Json
from tandem.ops.client import Client
from tandem.packages.note import SCRATCH, note_text, package_text, text_sha256
from tandem.packages.package import Package, estimate_tokens


@dataclass(frozen=True, slots=True)
class LivePackage:
    name: str
    settings: Package
    source: str
    model: str
    url: str
    folder: str | None  # its skill's

    @classmethod
    def read(cls, client: Client, name: str) -> Self:
        live = client.call("GET", f"/v1/conductor/packages/{quote(name, safe='')}")
        return cls(
            name, Package.model_validate(live["package"]), live["text"], live["model"], client.url, live["folder"]
        )

    def with_text(self, source: str) -> "LivePackage":
        """Its limit rises with it, as it does when a proposal is applied."""
        settings = self.settings.model_copy(
            update={"max_tokens": max(self.settings.max_tokens, estimate_tokens(source))}
        )
        return LivePackage(self.name, settings, source, self.model, self.url, self.folder)

    @property
    def note(self) -> str:
        variables = {"tandem_url": self.url, "tandem_scratch": SCRATCH}
        return note_text([package_text(self.name, self.settings, self.source, variables)])

    def result(self, split: str, measured: Json) -> Json:
        """As the server stores it."""
        sha256 = text_sha256(package_text(self.name, self.settings, self.source, {}))
        return {"package": self.name, "model": self.model, "text_sha256": sha256, "split": split} | measured
