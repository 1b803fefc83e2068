"""The default model that a home has settled on, which it keeps until its owner changes it."""

import contextlib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tandem.actors.causes import cause_of
from tandem.actors.errors import StartupError
from tandem.actors.settings import Engine

FILE = "default-model.json"


class KeptDefault(BaseModel, frozen=True):
    model: str
    engine: Engine = "auto"
    is_proven: bool = True


def kept_default(home: Path) -> KeptDefault | None:
    try:
        return KeptDefault.model_validate_json((home / FILE).read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, UnicodeDecodeError, ValidationError) as error:
        raise StartupError(
            f"{home / FILE} cannot be read ({cause_of(error)}); mend it, or delete it to have a default chosen anew."
        ) from None


def keep_default(home: Path, kept: KeptDefault) -> None:
    with contextlib.suppress(OSError):  # a full disk must not stop a start
        draft = home / f"{FILE}.new"
        draft.write_text(kept.model_dump_json() + "\n", encoding="utf-8")
        draft.replace(home / FILE)
