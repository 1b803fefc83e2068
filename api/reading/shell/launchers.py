"""Programs that run other programs: by their further words, or from a text."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise

from tandem.api.reading.shell.words import FOUND, UNKNOWN

Words = tuple[str, ...]

_CONTAINER = "-e --env -u --user -w --workdir -v --volume -p --name --network --platform --env-file"
# Each with its options that take a value. After one that is missing here, the value is read as an unknown program,
# which may run any of its words: so a gap hides nothing.
_LAUNCHERS = {
    **dict.fromkeys(["nohup", "command", "exec", "builtin", "time", "setsid", "stdbuf", "busybox", "bunx"], ""),
    **dict.fromkeys(["sudo", "doas"], "-u -g -h -p -C -D --user --group"),
    **dict.fromkeys(["npx", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"], "-p --package"),
    **dict.fromkeys(
        ["uvx", "uv run", "uv tool run", "pipx run"],
        "--with --from --python -p --extra --group --directory --project --env-file",
    ),
    **dict.fromkeys(["poetry run", "pipenv run", "pdm run", "hatch run", "bundle exec", "coverage run"], ""),
    **dict.fromkeys(["conda run", "mamba run", "micromamba run", "pixi run"], "-n --name -p -e"),
    **dict.fromkeys(["docker exec", "docker run", "podman exec", "podman run"], _CONTAINER),
    **dict.fromkeys(["docker compose exec", "docker compose run", "docker-compose exec"], _CONTAINER),
    **dict.fromkeys(["git bisect run", "git submodule foreach", "chroot"], ""),
    **dict.fromkeys(["nice", "ionice", "watch"], "-n -c"),
    "env": "-u -C",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -a -s -E",
    "flock": "-w -E",
    "ssh": "-p -i -l -o -F -J -L -R -D",
}
_TAKE_AN_OPERAND = re.compile(r"timeout|flock|chroot|ssh|docker|podman")  # a time, a file, a host or a container
_JOIN_THEIR_WORDS = {"ssh", "watch", "git submodule foreach"}  # and give them to a shell
_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "su", "powershell", "pwsh", "cmd"}
_SCRIPT_OPTION = re.compile(r"-[a-z]*c[a-z]{0,2}|--?command|/[ck]", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"\w+=")
_FIND_RUNS = {"-exec", "-execdir", "-ok", "-okdir"}


def _launcher(words: Words) -> str:
    return next((name for size in (3, 2, 1) if (name := " ".join(words[:size])) in _LAUNCHERS), "")


def _after_its_options(words: Words, launcher: str) -> Words:
    valued, operands = _LAUNCHERS[launcher].split(), int(bool(_TAKE_AN_OPERAND.match(launcher)))
    place = launcher.count(" ") + 1
    while place < len(words):
        if words[place].startswith("-") or (_ASSIGNMENT.match(words[place]) and launcher not in _JOIN_THEIR_WORDS):
            place += 2 if words[place] in valued else 1
        elif operands:
            place, operands = place + 1, 0
        else:
            break
    return words[place:]


def found_by(find: Words) -> Words:
    """The files that a `find` meets. Unlike the shell's, its `*` also stands for a leading dot."""
    end = next((place for place, word in enumerate(find) if word.startswith(("-", "(", "!"))), len(find))
    starts = find[1:end] or (".",)
    names = [find[place + 1] for place, word in enumerate(find[:-1]) if word in ("-name", "-iname")]
    if not names or {"!", "-not", "-prune"}.intersection(find):
        return starts
    return tuple(posixpath.join(start, name.replace("*", UNKNOWN)) for start in starts[:16] for name in names[:16])


def launched_by(words: Words) -> Iterator[Words]:
    launcher = _launcher(words)
    if launcher and launcher not in _JOIN_THEIR_WORDS and words[:2] not in (("command", "-v"), ("command", "-V")):
        inner = _after_its_options(words, launcher)
        if launcher == "xargs" and inner:
            inner = tuple(word.replace("{}", FOUND) for word in inner) if "{}" in words else (*inner, FOUND)
        yield inner
    elif words[:2] in (("mise", "exec"), ("mise", "x"), ("kubectl", "exec")) and "--" in words:
        yield words[words.index("--") + 1 :]
    elif words[0] == "python" and "-m" in words[1:4]:
        yield words[words.index("-m") + 1 :]
    elif words[0] in ("npm", "pnpm", "yarn", "bun") and words[1:2] == ("run",):
        yield (words[0], *words[2:])
    elif words[0] == "find":
        starts = [place + 1 for place, word in enumerate(words) if word in _FIND_RUNS]
        found = found_by(words)
        for start, end in zip(starts, [*starts[1:], len(words)], strict=False):
            inner = tuple(word for word in words[start:end] if word not in (";", "+"))
            yield tuple(one for word in inner for one in (found if word == "{}" else [word.replace("{}", UNKNOWN)]))


def scripts_of(words: Words, stdin: str) -> Iterator[str]:
    """The texts that it has a shell run."""
    name, launcher = words[0], _launcher(words)
    if launcher in _JOIN_THEIR_WORDS:
        yield " ".join(_after_its_options(words, launcher)) or stdin
    elif name == "eval":
        yield " ".join(words[1:])
    elif name in ("trap", "alias"):
        yield from (word.partition("=")[2] if name == "alias" else word for word in words[1:2])
    elif name in _SHELLS:
        option = next((place for place, word in enumerate(words) if _SCRIPT_OPTION.fullmatch(word)), 0)
        pairs = pairwise(words[option:])
        rest = [word for before, word in pairs if not word.startswith("-") and not re.fullmatch(r"-[a-z]*o", before)]
        if name in ("powershell", "pwsh", "cmd") and (option or " " in "".join(rest[:1])):
            yield " ".join(words[option + 1 :] if option else rest)
        elif option and rest:
            yield rest[0]
        elif not rest or "-s" in words or rest[0] in (UNKNOWN, "/dev/stdin"):
            yield stdin or "".join(rest[:1])
    elif launcher in ("env", "flock", "npx", "npm exec") or words[:2] == ("git", "rebase"):
        yield from (script for script in words[2:] if " " in script)


def runs_others(words: Words) -> bool:
    return words[0] in _SHELLS or words[0] == "eval" or bool(_launcher(words))
