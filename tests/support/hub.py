"""A fake of the Hugging Face hub's client, over folders."""

import shutil

from huggingface_hub.utils import filter_repo_objects

from tandem.actors import hub


class Hub:
    def __init__(self, cache, monkeypatch):
        self.repositories, self.fetched, self.cut_at = {}, [], None
        self._cache = cache
        monkeypatch.setattr(hub, "list_repo_files", self._list)
        monkeypatch.setattr(hub, "snapshot_download", self._download)
        monkeypatch.setattr(hub, "HfFileSystem", lambda: self)

    def open(self, path, mode, **_):
        publisher, model, name = path.split("/", 2)
        return (self.repositories[f"{publisher}/{model}"] / name).open(mode)

    @property
    def fetched_weights(self):
        return [name for name in self.fetched if name.endswith(".safetensors")]

    def _list(self, repository):
        source = self.repositories[repository]
        return sorted(str(path.relative_to(source)) for path in source.rglob("*") if path.is_file())

    def _download(self, repository, allow_patterns, ignore_patterns, local_files_only=False):
        copy = self._cache / repository
        if local_files_only:
            if not copy.exists():
                raise FileNotFoundError(repository)
            return copy
        names = self._list(repository)
        for name in filter_repo_objects(names, allow_patterns=allow_patterns, ignore_patterns=ignore_patterns):
            if name == self.cut_at:
                raise ConnectionError("the line went dead")
            if not (copy / name).exists():
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.repositories[repository] / name, copy / name)
                self.fetched.append(name)
        return copy
