"""Settings from a TOML file. Its keys are the flags' names, or the variables' in lower case without `TANDEM_`."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import ValidationError

from tandem.actors.errors import StartupError

MAX_BYTES = 2**20

_FIELDS_OF_FLAGS = {"deciders": "decider_models"}
_PATH_FIELDS = ("home", "workforce", "skills", "model_folders")


def default_config_path() -> Path:
    return user_config_path("tandem") / "config.toml"


def _parsed(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise StartupError(f"{path} is larger than a configuration may be, 1 MiB.")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise StartupError(f"The configuration {path} cannot be read ({error.strerror}).") from None
    except UnicodeDecodeError:
        raise StartupError(f"{path} is not UTF-8, as TOML must be; save it again in that encoding.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StartupError(f"{path} is not valid TOML: {error}.") from None


def _from(folder: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_from(folder, item) for item in value]
    if isinstance(value, str):
        expanded = os.path.expandvars(value)
        if unset := re.search(r"(?:^|/)(\$\{?[A-Za-z_]\w*\}?)", expanded):
            raise StartupError(
                f"The configuration in {folder} names {unset[1]} in a path, and that variable is not set."
            )
        return str(folder / Path(expanded).expanduser())
    return value


def _with_model_from(folder: Path, options: Any) -> Any:
    if isinstance(options, dict):
        return {key: _with_model_from(folder, value) if key == "model" else value for key, value in options.items()}
    return _from(folder, options) if str(options).startswith((".", "$")) or str(options).endswith(".gguf") else options


def _undotted(models: dict[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    """TOML takes `[models.qwen2.5]` for a table `5` in a table `qwen2`. No option of a model is a table."""
    for name, options in models.items():
        tables = (
            {key: one for key, one in options.items() if isinstance(one, dict)} if isinstance(options, dict) else {}
        )
        yield from _undotted(tables, f"{start}{name}.")
        if not tables:
            yield start + name, options
        elif own := {key: value for key, value in options.items() if key not in tables}:
            yield start + name, own


def config_path(given: str | Path | None) -> Path:
    return Path(given).expanduser().absolute() if given else default_config_path()


def read_config(given: str | Path | None, fields: Collection[str]) -> dict[str, Any]:
    """By field. Only the default file may be absent. A relative folder is taken from the file's own."""
    path = config_path(given)
    if not given and not path.exists():
        return {}
    values = {}
    for key, value in _parsed(path).items():
        field = _FIELDS_OF_FLAGS.get(key, key.replace("-", "_"))
        if field not in fields:
            close = get_close_matches(field, [*fields, *_FIELDS_OF_FLAGS], n=1)
            hint = f"did you mean `{close[0]}`?" if close else "see docs/settings.md."
            raise StartupError(f"{path} has `{key[:80]}`, which is no setting; {hint}")
        is_path = field in _PATH_FIELDS or (field == "model" and str(value).startswith((".", "$")))
        values[field] = _from(path.parent, value) if is_path else value
    if isinstance(models := values.get("models"), dict):
        values["models"] = {name: _with_model_from(path.parent, options) for name, options in _undotted(models)}
    return values


def refusal(path: Path, error: ValidationError, fields: Collection[str]) -> StartupError | None:
    """If the fault is in one of these fields, which the file has given."""
    for problem in error.errors():
        if problem["loc"] and problem["loc"][0] in fields:
            field, *inner = map(str, problem["loc"])
            key = f'`{inner[-1]}` under [models."{inner[0]}"]' if field == "models" and inner[1:] else f"`{field}`"
            reason = "there is no such key" if problem["type"] == "extra_forbidden" else problem["msg"]
            value = str(problem["input"])[:80] if not str(field).endswith(("key", "keys", "token")) else "…"
            return StartupError(f"{path} gives {key} as {value}: {reason.removeprefix('Value error, ')}.")
    return None
