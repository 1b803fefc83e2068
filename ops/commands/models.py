"""`tandem models`: the models on this machine. Tandem keeps its own in Hugging Face's cache, and deletes no others."""

import contextlib
import hashlib
import json
from functools import partial
from typing import Annotated

import typer
from huggingface_hub import CachedFileInfo, CachedRepoInfo, CacheNotFound, scan_cache_dir
from typer import Option

from tandem.actors.errors import StartupError, TandemError
from tandem.actors.gguf_names import by_quant, repository_and_quant
from tandem.actors.hub import complete_modules, description_folder, is_on_disk, model_folder
from tandem.actors.hub_progress import on_progress
from tandem.actors.local_models.catalog import read_catalog
from tandem.actors.local_models.model import use_of
from tandem.actors.local_models.ollama_names import on_the_hub
from tandem.actors.settings import GIB, Settings
from tandem.ops.driver.inspection import inspect_model, refuse_a_foreign_gguf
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


def _gguf_files(repo: CachedRepoInfo) -> dict[str, list[CachedFileInfo]]:
    """By the name that serves them."""
    found: dict[str, list[CachedFileInfo]] = {}
    for revision in repo.revisions:
        for file in revision.files:
            for quant in by_quant([file.file_path.relative_to(revision.snapshot_path).as_posix()]):
                found.setdefault(f"{repo.repo_id}:{quant}", []).append(file)
    return found


def _rows(repo: CachedRepoInfo) -> list[tuple[str, int, bool]]:
    sizes = {name: sum(file.size_on_disk for file in files) for name, files in _gguf_files(repo).items()}
    return [
        (name, size, _is_whole(name)) for name, size in sorted(sizes.items()) or [(repo.repo_id, repo.size_on_disk)]
    ]


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """Show the models on this machine, and their sizes."""
    rows = [row for _, repo in sorted(_cached().items()) for row in _rows(repo)]
    cached = {name for name, *_ in rows}
    others = {model.name: model for model in read_catalog(Settings()).models if model.name not in cached}
    rows += [(name, model.size_bytes, True) for name, model in others.items()]
    if as_json:
        print(json.dumps({"models": [{"name": name, "bytes": size, "whole": whole} for name, size, whole in rows]}))
        return
    if not rows:
        print("There are no models yet; get one with `tandem models pull HUB_ID`.")
    for name, size, whole in rows:
        remark = others[name].store if name in others else "" if whole else "not whole, or in another format"
        print(f"{size / GIB:6.1f} GiB  {name}" + (f"  ({remark})" if remark else ""))


@app.command()
def pull(model: str, as_json: AsJson = False) -> None:
    """Download a model by its id on the hub, or by a common name of Ollama's. One that was cut off goes on."""
    if not _is_whole(model):
        model = on_the_hub(model)
    if as_json:
        on_progress.set(partial(_print_progress, model))
    if not is_on_disk(model):
        _refuse_what_cannot_run(model)
    folder = model_folder(model)
    complete_modules(model, folder)
    print(json.dumps({"status": f"{model} is on disk"}) if as_json else f"{model} is in {folder}")


def _print_progress(model: str, completed: int, total: int) -> None:
    """In the form of Ollama's API, whose clients draw one bar for each digest."""
    digest = hashlib.sha256(f"{model} {total}".encode()).hexdigest()
    step = {"status": f"pulling {digest[:12]}", "digest": f"sha256:{digest}", "total": total, "completed": completed}
    print(json.dumps(step), flush=True)


def _refuse_what_cannot_run(model: str) -> None:
    """Before its weights are fetched."""
    if repository_and_quant(model):
        refuse_a_foreign_gguf(model, Settings())
        return
    described = description_folder(model)
    if use_of(described) != "reranking" and not (described / "modules.json").exists():
        inspect_model(model, Settings())


@app.command("rm")
def remove(model: str, yes: Annotated[bool, Option("--yes", "-y", help="Do not ask.")] = False) -> None:
    """Delete a downloaded model."""
    model = on_the_hub(model)
    repository, quant = repository_and_quant(model) or (model, "")
    repo = _cached().get(repository)
    files = _gguf_files(repo).get(f"{repository}:{quant.upper()}", []) if repo else []
    if repo is None or (quant and not files):
        raise TandemError(f"{model} is not among the downloaded models; see `tandem models list`.")
    size = f"{(sum(file.size_on_disk for file in files) or repo.size_on_disk) / GIB:.1f} GiB"
    if not yes:
        typer.confirm(f"Delete {model} ({size})? Other programs may use this copy too.", abort=True)
    if quant:
        for file in files:
            file.file_path.unlink()
            file.blob_path.unlink(missing_ok=True)
    else:
        scan_cache_dir().delete_revisions(*(revision.commit_hash for revision in repo.revisions)).execute()
    print(f"Deleted {model}, which frees {size}.")
