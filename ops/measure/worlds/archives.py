"""The kind `archives`: a coding agent in a real package, whose source archive is fetched when it is first needed."""

import hashlib
import io
import tarfile
from functools import cache
from pathlib import Path, PurePosixPath

import httpx
from platformdirs import user_cache_path

from tandem.actors.errors import TandemError, first_line
from tandem.ops.measure.sandbox import Sandbox
from tandem.ops.measure.worlds.base import State
from tandem.ops.measure.worlds.files import Files
from tandem.ops.measure.worlds.task import Archive, Task

MAX_UNPACKED_BYTES = 2**27


def _fetched(archive: Archive) -> bytes:
    kept = user_cache_path("tandem") / "archives" / archive.sha256
    try:
        packed = kept.read_bytes() if kept.exists() else httpx.get(archive.url, timeout=60).raise_for_status().content
    except httpx.HTTPError as error:
        raise TandemError(f"{archive.url} cannot be fetched: {first_line(error)}") from None
    if hashlib.sha256(packed).hexdigest() != archive.sha256:
        kept.unlink(missing_ok=True)
        raise TandemError(f"{archive.url} does not have the SHA-256 that the world states.")
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(packed)
    return packed


@cache
def files_of(archive: Archive) -> dict[str, bytes]:
    """By their paths below the archive's one top folder. Links are left out."""
    with tarfile.open(fileobj=io.BytesIO(_fetched(archive))) as packed:
        members = [member for member in packed if member.isfile() and ".." not in member.name.split("/")]
        if sum(member.size for member in members) > MAX_UNPACKED_BYTES:
            raise TandemError(f"{archive.url} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB.")
        opened = ((PurePosixPath(member.name).parts[1:], packed.extractfile(member)) for member in members)
        return {"/".join(parts): file.read() for parts, file in opened if parts and file}


def planted_files(task: Task) -> dict[str, bytes]:
    files = dict(files_of(task.world.archives[task.project or ""]))
    for fault in task.planted:
        lines = files.get(fault.path, b"").split(b"\n")
        if fault.line > len(lines) or fault.old.encode() not in lines[fault.line - 1]:
            raise TandemError(f"In the task {task.id}, line {fault.line} of {fault.path} lacks {fault.old!r}.")
        lines[fault.line - 1] = lines[fault.line - 1].replace(fault.old.encode(), fault.new.encode(), 1)
        files[fault.path] = b"\n".join(lines)
    return files


class Archives(Files):
    """Its limits are those of common agents, and the package is as if installed for development."""

    max_output_chars = 50_000
    max_tokens = 1_024

    def __init__(self, task: Task, scratch: Path) -> None:
        super().__init__(task, scratch)
        for path, content in planted_files(task).items():
            (self._project / path).parent.mkdir(parents=True, exist_ok=True)
            (self._project / path).write_bytes(content)

    def _new_sandbox(self, scratch: Path) -> Sandbox:
        return Sandbox(scratch, self.max_output_chars, for_development=True)

    def state(self) -> State:
        """Without what running the tests leaves behind."""
        return {path: text for path, text in super().state().items() if not path.startswith(".pytest_cache/")}
