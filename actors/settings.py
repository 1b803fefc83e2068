"""What `tandem serve` was told, by flag, TANDEM_* variable or file. Fixed for the life of the server."""

import ipaddress
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    HttpUrl,
    ModelWrapValidatorHandler,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tandem.actors.config_file import config_path, read_config, refusal

GIB = 2**30
SELF = "self"
SERVED = "tandem"  # the served model's name
MINILM = "minilm"
LAYA_SUBFOLDERS = {"laya-english": "", "laya-multilingual": "multilingual", "laya-typed-decisions": "typed-decisions"}

_RESERVED = re.compile(r"self|auto|none|api|store|library|residency|llm(-\d+)?")
_DECIDER_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}")
_OTHERS_CACHE_SHARE = 0.1
_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_RESERVED_MODEL = re.compile(r"tandem(:latest)?|(worker/|backend:).*", re.IGNORECASE)
_DEFAULT_DECIDERS = ("laya-english", MINILM, SELF)

Precision = Literal["auto", "fp32", "bf16", "fp16", "int8", "int4"]
Guidance = Literal["auto", "lean", "full"]
Coaching = Literal["auto", "on", "safe", "off"]
Engine = Literal["auto", "tandem", "llama.cpp"]
ModelStore = Literal["huggingface", "ollama", "lm-studio"]
LibraryMode = Literal["off", "shadow", "on"]


def _items(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return value
    if not isinstance(value, str):
        raise ValueError('write a text or a list of texts, such as "a,b" or ["a", "b"]')
    return [item.strip() for item in value.split(",") if item.strip()]


def _pairs(value: Any) -> Any:
    """`a=1,b` or `["a=1", "b"]` to `{"a": "1", "b": None}`."""
    if isinstance(value, dict):
        return value
    pairs = {}
    for item in _items(value):
        name, _, rest = str(item).partition("=")
        pairs[name] = rest or None
    return pairs


def _named_keys(value: Any) -> Any:
    """The message never holds what was given, which may be a key."""
    keys = _pairs(value)
    if not all(keys) or not all(keys.values()):
        raise ValueError("write each as NAME=KEY")
    return keys


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def backend_model(name: str | None) -> tuple[str, str] | None:
    """The id and the model's name in `backend:ID/NAME`."""
    found = re.fullmatch(r"backend:([^/]+)/(.+)", name or "")
    if not found:
        return None
    return found[1], found[2]


def can_name_a_model(name: str) -> bool:
    return not _RESERVED_MODEL.fullmatch(name) and 0 < len(name) <= 256


def is_a_path(name: str) -> bool:
    return name.startswith(("/", ".", "~")) or name.endswith(".gguf")


def _in_tokens(size: Any) -> Any:
    """`32k` is 32,768, as models' cards have it."""
    thousands = re.fullmatch(r"(\d{1,5}) ?[kK]", str(size))
    return int(thousands[1]) * 1024 if thousands else size


_Tokens = Annotated[int, BeforeValidator(_in_tokens)]


def _in_seconds(duration: Any) -> Any:
    """As Ollama takes one: seconds, or parts such as `1h30m`. A negative one is for ever."""
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|s|m|h)", duration) if isinstance(duration, str) else []
    if parts and "".join(map("".join, parts)) == duration.lstrip("+-"):
        seconds = sum(float(number) * _UNIT_SECONDS[unit] for number, unit in parts)
        return -seconds if duration.startswith("-") else seconds
    return duration


Duration = Annotated[float, BeforeValidator(_in_seconds), Field(allow_inf_nan=False)]


class ChatDefaults(BaseModel, frozen=True, allow_inf_nan=False):
    """What a model's name gives a request that leaves it open. The keys are a Modelfile's."""

    system: str | None = Field(None, max_length=100_000)
    temperature: float | None = Field(None, ge=0, le=100)
    top_p: float | None = Field(None, ge=0, le=1)
    top_k: int | None = Field(None, ge=-1, lt=2**31)
    min_p: float | None = Field(None, ge=0, le=1)
    repeat_penalty: float | None = Field(None, ge=0, le=100)
    presence_penalty: float | None = Field(None, ge=-2, le=2)
    frequency_penalty: float | None = Field(None, ge=-2, le=2)
    seed: int | None = Field(None, ge=-1, lt=2**63)
    num_predict: int | None = None  # 0 and less: no limit
    stop: tuple[Annotated[str, Field(min_length=1, max_length=1000)], ...] | None = Field(None, max_length=32)

    @property
    def for_chats(self) -> dict[str, Any]:
        return self.model_dump(include=set(ChatDefaults.model_fields), exclude_none=True)


class ModelOptions(ChatDefaults, extra="forbid", frozen=True):
    """One table under `[models]`. Its name is an alias of `model`, or else the name of a model on this machine."""

    model: str | None = None
    context: _Tokens | None = Field(None, ge=64)
    precision: Precision | None = None
    cache_gib: float | None = Field(None, gt=0, allow_inf_nan=False)
    engine: Engine | None = None
    guidance: Guidance | None = None
    coaching: Coaching | None = None

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key.replace("-", "_"): value for key, value in given.items()}
        return {"model": given} if isinstance(given, str) else given

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump(exclude={"model", *ChatDefaults.model_fields}, exclude_none=True)


def _unless_none(value: Any) -> Any:
    return [item for item in _items(value) if item != "none"]


_Bits = Annotated[Literal[8, 16], BeforeValidator(lambda bits: int(str(bits)))]
_FoldersByName = Annotated[dict[str, Path | None], NoDecode, BeforeValidator(_pairs)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TANDEM_", env_ignore_empty=True, frozen=True)

    model: str | None = None
    models: dict[str, ModelOptions] = {}
    model_folders: Annotated[tuple[Path, ...], NoDecode, BeforeValidator(_items)] = ()
    model_stores: Annotated[tuple[ModelStore, ...], NoDecode, BeforeValidator(_unless_none)] = get_args(ModelStore)
    keep_alive: Duration | None = None
    allow_pull: bool = False
    backend: Annotated[dict[str, HttpUrl], NoDecode, BeforeValidator(_pairs)] = {}
    backend_key: SecretStr | None = None
    pass_client_key: bool = False
    backend_timeout_s: float = Field(600, gt=0)
    steering: bool = True
    engine: Engine = "auto"
    llama_server: str = "llama-server"
    precision: Precision = "auto"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    context: _Tokens | None = Field(None, ge=64)
    cache_gib: float | None = Field(None, gt=0, allow_inf_nan=False)
    cache_share: float = Field(0.4, ge=0, le=1)
    cache_bits: _Bits = 8
    paged_attention: bool = False
    activation_bits: _Bits = 8
    max_perplexity: float = Field(5_000, ge=0)
    disk_cache_gib: float = Field(4, ge=0, allow_inf_nan=False)
    disk_cache_days: float = Field(7, gt=0, le=3650)
    thinking_s: float = Field(15, gt=0)
    batch_size: int = Field(8, ge=1)
    queue_size: int = Field(64, ge=0)
    decider_models: _FoldersByName = dict.fromkeys(_DEFAULT_DECIDERS)
    decider_precision: Literal["fp32", "bf16", "int8"] = "fp32"
    memory_floor_gib: float = Field(0.5, ge=0, allow_inf_nan=False)
    skills: Annotated[tuple[Path, ...], NoDecode, BeforeValidator(_items)] = ()
    workforce: Path | None = None
    block_timeout_s: float = Field(30, gt=0, allow_inf_nan=False)
    worker_steps: int = Field(8, ge=1)
    guidance: Guidance = "auto"
    coaching: Coaching = "auto"
    fit_clients: bool = True
    library: LibraryMode | None = None
    library_rate: int = Field(240, ge=1)
    ask_rate: int = Field(240, ge=1)
    retention_days: float = Field(30, gt=0, allow_inf_nan=False)
    traces: Literal["memory", "disk", "off"] = "memory"
    otlp_endpoint: HttpUrl | None = None
    otlp_content: bool = False
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    allow_host: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_items)] = ()
    allow_origin: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_items)] = ()
    insecure: bool = False
    api_key: SecretStr | None = None
    api_keys: Annotated[dict[str, SecretStr], NoDecode, BeforeValidator(_named_keys)] = {}
    admin_token: SecretStr | None = None
    home: Path = Field(default_factory=lambda: user_data_path("tandem"))
    ray_address: str | None = None
    replicas: int = Field(1, ge=1, le=64)
    drain_s: float = Field(30, ge=0, allow_inf_nan=False)
    config: Path | None = None

    @property
    def reasoner_names(self) -> list[str]:
        """The LLM actors; there is none behind a backend."""
        if backend_model(self.model):
            return []
        others = [f"llm-{number}" for number in range(2, self.replicas + 1)]
        return ["llm", *others]

    @property
    def served_options(self) -> ModelOptions:
        """The help and the chats' defaults in the served model's own table, which no other model inherits."""
        return self.models.get(SERVED, ModelOptions())

    @property
    def decider_names(self) -> list[str]:
        """The deciders that are actors of their own."""
        return [name for name in self.decider_models if name != SELF]

    def for_another_model(self, name: str, options: ModelOptions) -> Self:
        """What was said of the served model's size and arithmetic does not hold for it."""
        fresh = {"context": None, "cache_gib": None, "precision": "auto", "engine": "auto", "replicas": 1}
        return self.model_copy(update=fresh | {"model": name, "cache_share": _OTHERS_CACHE_SHARE} | options.settings)

    def key_of_backend(self, backend_id: str) -> str | None:
        spelled = re.sub(r"[^A-Z0-9]", "_", backend_id.upper())
        if own := os.environ.get(f"TANDEM_BACKEND_{spelled}_KEY"):
            return own
        if self.backend_key:
            return self.backend_key.get_secret_value()
        return None

    @model_validator(mode="wrap")
    @classmethod
    def _over_the_file(cls, given: dict[str, Any], validate: ModelWrapValidatorHandler[Self]) -> Self:
        in_the_file = read_config(given.get("config"), cls.model_fields.keys() - {"config"})
        try:
            return validate(in_the_file | given)
        except ValidationError as error:
            raise refusal(config_path(given.get("config")), error, in_the_file.keys() - given) or error from None

    @field_validator("home")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("skills", "model_folders")
    @classmethod
    def _folders(cls, paths: tuple[Path, ...]) -> tuple[Path, ...]:
        return tuple(map(_folder, paths))

    @field_validator("models")
    @classmethod
    def _free_names(cls, models: dict[str, ModelOptions]) -> dict[str, ModelOptions]:
        for name, options in models.items():
            if not can_name_a_model(name):
                raise ValueError(f"{name[:80]!r} cannot name a model; choose another name")
            if (backend_model(options.model) or options.model == SERVED) and options.settings:
                raise ValueError(f"{name} runs as {options.model} does, so it takes no `{min(options.settings)}`")
        return models

    @field_validator("workforce")
    @classmethod
    def _workforce_folder(cls, path: Path | None) -> Path | None:
        return path and _folder(path)

    @field_validator("decider_models")
    @classmethod
    def _known_deciders(cls, deciders: dict[str, Path | None]) -> dict[str, Path | None]:
        if list(deciders) == ["none"]:
            return {}
        known = [*LAYA_SUBFOLDERS, MINILM, SELF]
        for name, folder in deciders.items():
            if folder is None and name not in known:
                raise ValueError(f"there is no decider {name!r}; name {', '.join(known)}, NAME=DIR, or only none")
            if folder and (_RESERVED.fullmatch(name) or not _DECIDER_NAME.fullmatch(name)):
                raise ValueError(f"{name!r} cannot name a folder's decider; choose a name such as my-laya")
        return {name: folder and _folder(folder) for name, folder in deciders.items()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not (is_loopback(self.host) or self.api_key or self.insecure):
            raise ValueError(f"--host {self.host} is reachable by others: set TANDEM_API_KEY, or pass --insecure")
        if self.api_keys and not self.api_key:
            raise ValueError("TANDEM_API_KEYS are for others beside you: set TANDEM_API_KEY too, which is your own")
        if len({self.api_key, *self.api_keys.values()}) <= len(self.api_keys):
            raise ValueError("two callers have the same key: give each name in TANDEM_API_KEYS its own")
        remote = backend_model(self.model)
        is_known = remote is not None and remote[0] in self.backend
        if self.model and self.model.startswith("backend:") and not is_known:
            raise ValueError(f"--model {self.model} must read backend:ID/NAME, with an ID given by --backend ID=URL")
        return self


def _folder(path: Path) -> Path:
    path = path.expanduser().absolute()
    if not path.is_dir():
        raise ValueError(f"{path} is not a folder")
    return path
