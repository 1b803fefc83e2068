"""`tandem serve`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from tandem.ops.options import Backends, CacheGib, Config, Context, Deciders, Home, Precision, settings_of


def serve(
    model: Annotated[
        str | None, Option(help="A hub id, HUB_ID:QUANT, a folder, a GGUF file, or backend:ID/NAME.")
    ] = None,
    model_folders: Annotated[list[Path] | None, Option(help="A folder of more models, loaded on demand.")] = None,
    backend: Backends = None,
    steering: Annotated[
        str | None, Option(metavar="on|off", help="Write a backend's prompts, where it takes raw ones.")
    ] = None,
    engine: Annotated[str | None, Option(metavar="auto|tandem|llama.cpp", help="What runs a GGUF file.")] = None,
    precision: Precision = None,
    deciders: Deciders = None,
    skills: Annotated[list[Path] | None, Option(help="A folder of SKILL.md files, at any depth.")] = None,
    library: Annotated[str | None, Option(metavar="off|shadow|on", help="The router's own search of skills.")] = None,
    workforce: Annotated[Path | None, Option(help="A folder of workers, served as worker/<id>.")] = None,
    context: Context = None,
    cache_gib: CacheGib = None,
    host: Annotated[str | None, Option(help="[default: 127.0.0.1]")] = None,
    port: Annotated[int | None, Option(help="0 takes a free one. [default: 8000]")] = None,
    allow_host: Annotated[list[str] | None, Option(help="Another name by which this server is reached.")] = None,
    allow_origin: Annotated[
        list[str] | None, Option(help="A web origin that may chat, and call the library and Laya.")
    ] = None,
    insecure: Annotated[bool, Option("--insecure", help="Listen beyond loopback with no TANDEM_API_KEY.")] = False,
    home: Home = None,
    ray_address: Annotated[str | None, Option(help="Join this Ray cluster instead of starting one.")] = None,
    replicas: Annotated[int | None, Option(help="How many copies of the model to run.")] = None,
    guidance: Annotated[str | None, Option(metavar="auto|lean|full", help="How much goes into notes.")] = None,
    coaching: Annotated[str | None, Option(metavar="auto|on|safe|off", help="Help for a small model.")] = None,
    fit_clients: Annotated[
        str | None, Option(metavar="on|off", help="Shorten Claude Code's and Codex's prompts for a small model.")
    ] = None,
    config: Config = None,
) -> None:
    """Run the server. Every flag has a TANDEM_* variable."""
    flags = dict(locals())
    settings = settings_of(decider_models=flags.pop("deciders"), **flags)
    from tandem.ops.driver.serve import serve as run

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("tandem").setLevel(logging.INFO)
    run(settings)
