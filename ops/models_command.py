"""`tandem models`: the models in Hugging Face's cache, which is where Tandem keeps them."""

import contextlib
import json
from typing import Annotated

import typer
from huggingface_hub import CachedRepoInfo, CacheNotFound, scan_cache_dir
from typer import Option

from tandem.actors.errors import StartupError, TandemError
from tandem.actors.hub import is_on_disk
from tandem.actors.settings import GIB, Settings
from tandem.ops.options import AsJson

app = typer.Typer(help="List, download and delete models.", no_args_is_help=True, rich_markup_mode=None)


def _cached() -> dict[str, CachedRepoInfo]:
    with contextlib.suppress(CacheNotFound):
        return {repo.repo_id: repo for repo in scan_cache_dir().repos if repo.repo_type == "model"}
    return {}


def _is_whole(name: str) -> bool:
    with contextlib.suppress(StartupError):
        return is_on_disk(name)
    return False


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show the downloaded models, and their sizes."""
    rows = [(name, repo.size_on_disk, _is_whole(name)) for name, repo in sorted(_cached().items())]
    if as_json:
        print(json.dumps({"models": [{"name": name, "bytes": size, "whole": whole} for name, size, whole in rows]}))
        return
    if not rows:
        print("There are no models yet; get one with `tandem models pull HUB_ID`.")
    for name, size, whole in rows:
        print(f"{size / GIB:6.1f} GiB  {name}" + ("" if whole else "  (not whole, or in another format)"))


@app.command()
def pull(model: str) -> None:
    """Download a model from the hub. One that was cut off goes on."""
    from tandem.actors.hub import model_folder
    from tandem.ops.inspection import inspect_model

    if not is_on_disk(model):
        inspect_model(model, Settings())  # refuses one that cannot run, before its weights are fetched
    print(f"{model} is in {model_folder(model)}")


@app.command("rm")
def remove(model: str, yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Delete a downloaded model."""
    repo = _cached().get(model)
    if repo is None:
        raise TandemError(f"{model} is not among the downloaded models; see `tandem models list`.")
    size = f"{repo.size_on_disk / GIB:.1f} GiB"
    if not yes:
        typer.confirm(f"Delete {model} ({size})? Other programs may use this copy too.", abort=True)
    scan_cache_dir().delete_revisions(*(revision.commit_hash for revision in repo.revisions)).execute()
    print(f"Deleted {model}, which frees {size}.")
