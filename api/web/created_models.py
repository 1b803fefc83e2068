"""The models that `/api/create` has made: each a name for another model, with a system prompt and sampling."""

import logging
import os
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tandem.actors.causes import cause_of
from tandem.actors.errors import FailedError, TooLargeError
from tandem.actors.settings import ChatDefaults

log = logging.getLogger(__name__)

FILE = "created-models.json"
MAX_CREATED = 256


class CreatedModel(ChatDefaults, frozen=True):
    model: str


_MODELS = TypeAdapter(dict[str, CreatedModel])


def _key(name: str) -> str:
    return name.lower().removesuffix(":latest")


class CreatedModels:
    def __init__(self, home: Path) -> None:
        self._file = home / FILE
        self._problem = ""
        self.by_name: dict[str, CreatedModel] = {}
        try:
            self.by_name = _MODELS.validate_json(self._file.read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            pass
        except (OSError, UnicodeDecodeError, ValidationError) as error:
            self._problem = (
                f"{self._file} cannot be read ({cause_of(error)}), and is not written over; "
                "mend it or delete it, and restart."
            )
            log.warning("%s", self._problem)

    def find(self, name: str) -> CreatedModel | None:
        return self.by_name.get(_key(name))

    def put(self, name: str, model: CreatedModel) -> None:
        if len(self.by_name) >= MAX_CREATED and not self.find(name):
            raise TooLargeError(f"There may be {MAX_CREATED} created models; delete one.")
        self._save(self.by_name | {_key(name): model})

    def delete(self, name: str) -> None:
        self._save({other: model for other, model in self.by_name.items() if other != _key(name)})

    def _save(self, models: dict[str, CreatedModel]) -> None:
        if self._problem:
            raise FailedError(self._problem)
        draft = self._file.with_suffix(".new")
        try:
            with draft.open("wb") as file:
                file.write(_MODELS.dump_json(models, exclude_none=True, indent=2))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._file)
        except OSError as error:
            raise FailedError(f"{self._file} cannot be written ({error.strerror}).") from None
        self.by_name = models
