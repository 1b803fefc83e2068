"""What well-known programs do. Any other may change anything, and may run any of its words."""

import posixpath
import re
from itertools import pairwise

from tandem.actors.chat.request import Effect
from tandem.api.reading.shell.launchers import Words, found_by
from tandem.api.reading.shell.words import FOUND


def _names(listed: str) -> frozenset[str]:
    return frozenset(name.strip() for name in listed.split(","))


LOOKING = _names("""
    echo, printf, cat, cd, pushd, popd, pwd, ls, dir, tree, find, grep, egrep, rg, head, tail, nl, wc, sed, sort, uniq,
    cut, tr, jq, diff, cmp, stat, file, du, df, which, type, test, true, false, :, set, exit, sleep, date, whoami,
    uname, ps, printenv, basename, dirname, realpath, pip show, pip list, pip freeze, git status, git log, git diff,
    git show, git grep, git blame, git ls-files, git rev-parse, git merge-base, docker ps, docker logs, kubectl get,
    kubectl logs, kubectl describe, npm ls, command, env, read, wait, get-content,
    get-childitem, select-string, select-object""")
TESTING = _names("""
    pytest, unittest, tox, mypy, pyright, ruff check, flake8, jest, vitest, mocha, eslint, rspec, phpunit, ctest,
    npm test, pnpm test, yarn test, bun test, go test, go vet, cargo test, cargo check, cargo clippy, make test,
    make check, mvn test, gradle test, gradlew test, dotnet test, shellcheck""")
FINDING = _names("grep, egrep, rg, git grep, git diff, diff, cmp, test")  # they exit with 1 to answer no
INTERPRETERS = _names("python, node, ruby, perl, php, awk")
WITH_SUBCOMMANDS = _names("git, gh, docker, podman, kubectl, helm, npm, pnpm, yarn, pip, uv, cargo, go")

_REMOVING = _names("rm, rmdir, unlink, shred, truncate, del, rd, remove-item, git rm, git restore, git clean")
_CHANGING = _names("touch, mkdir, chmod, chown, tee, add-content, set-content")
_COPYING = _names("cp, mv, git mv, ln, install, rsync, scp, copy-item")
_OTHERS = _names("git, gh, pip, apt, apt-get, brew, dnf, make, curl, wget, dd, tar, patch, man, source, ., apply_patch")
_UTILITIES = LOOKING | _REMOVING | _CHANGING | _COPYING
_KNOWN = _UTILITIES | TESTING | INTERPRETERS | _OTHERS
_RUNNING = {"run", "exec", "x", "dlx", "--", "yarn", "pnpm"}  # among the words of a program with subcommands
_OUTPUT_OPTIONS = {
    "curl": r"-\w*o|--output",
    "wget": "-O",
    "sort": "-o",
    "find": "-fprint|-fls",
    "tar": "-C",
    "unzip": "-d",
}
_ACTING_OPTION = re.compile(r"--(?:output|pre|update\w*|snapshot-update|fix|write)(?:=|$)")
_DESTROYING = re.compile(
    r"git (?:reset .*--hard|stash (?:drop|clear)|branch .*-D|(?:push|checkout|switch) (?:.* )?(?:-f|--force|--delete))"
    r"|docker.compose (?:.* )?down .*(?:-v|--volumes)|redis-cli .*(?i:flush)"
    r"|(?:mkfs\S*|dropdb|wipefs)\b|(?:psql|mysql|sqlite3) .*\b(?i:drop|delete|truncate) "
    r"|(?!git )\S+ (?:-\S+ (?:\S+ )??|\w+ ){0,3}(?:rm|rmi|delete|destroy|drop|prune|purge)(?: |$)"
)
_LOOKING_FORM = re.compile(
    r"\S+ --(?:version|help)$|(?:ruff format|black|prettier|cargo fmt) .*--check|tsc .*--noEmit|tar -?t"
    r"|git (?:stash list|clean -\w*n|clean --dry-run|(?:remote|branch)(?: --show-current| -[avr]+)?(?: -C=\S+)?$)"
    r"|gh \w+ (?:view|list)|docker compose logs|(?:source|\.) \S*/activate$"
    r"|awk (?!.*(?:print[^{}]*[>|]|system|inplace))"
)
_GITS_VALUED_OPTIONS = {"-C", "-c", "--git-dir", "--work-tree", "--namespace"}
_A_PATH = re.compile(r"^\.$|/$|^(?!(?:feat|feature|fix|release)/).*\.[a-z]{2,}$")
_TEST_SCRIPT = re.compile(r"(?:^|[/_.])tests?[/_.]")


def with_subcommand_first(words: Words) -> Words:
    """`git -C app push` becomes `git push -C=app`."""
    place, options = 1, []
    while words[0] == "git" and place < len(words) and words[place].startswith("-"):
        size = 2 if words[place] in _GITS_VALUED_OPTIONS else 1
        options.append("=".join(words[place : place + size]))
        place += size
    return (words[0], *words[place:], *options)


def is_among(words: Words, names: frozenset[str]) -> bool:
    return words[0] in names or " ".join(words[:2]) in names


def _text(words: Words) -> str:
    return " ".join(words[:32])[:400]


def is_known(words: Words) -> bool:
    """It runs none of its words."""
    if words[0] in WITH_SUBCOMMANDS and ("add" in words[1:2] or _RUNNING.isdisjoint(words)):
        return True
    return is_among(words, _KNOWN) or bool(_LOOKING_FORM.match(_text(words[:8])))


def complains_by_name(words: Words) -> bool:
    """If it fails, its output says so in a line that begins with its name. So silence is success."""
    return is_among(words, _UTILITIES) or words[0] in (">", "<")


def runs_tests(words: Words) -> bool:
    return is_among(words, TESTING) or (words[0] in INTERPRETERS and any(map(_TEST_SCRIPT.search, words[1:2])))


def _copied(words: Words, operands: list[str]) -> list[str]:
    """The target may be a folder, and then each source lands in it under its own name."""
    targets = [value for option, value in pairwise(words) if option == "-t"]
    target = targets[0] if targets else operands[-1]
    sources = [operand for operand in operands if operand != target]
    is_a_folder = bool(targets) or len(sources) > 1 or target.endswith(("/", "."))
    inside = [posixpath.join(target, posixpath.basename(source)) for source in sources]
    landed = inside if is_a_folder else [target] if "." in posixpath.basename(target) else [target, *inside]
    return sources + landed if "mv" in words[:2] else landed


def _edited_in_place(words: Words, operands: list[str]) -> list[str]:
    if not any(re.match(r"-[a-zA-Z]{0,3}i|--in-place", word) for word in words):
        return []
    scripts = {value for option, value in pairwise(words) if option in ("-e", "-f")}
    return [operand for operand in operands if operand not in scripts] if scripts else operands[1:]


def _changed_files(words: Words) -> tuple[list[str], bool]:
    """And whether what they held is lost."""
    name = " ".join(words[:2]) if words[0] == "git" else words[0]
    operands = [word for word in words[name.count(" ") + 1 :] if word and not word.startswith("-")]
    if name in _REMOVING:
        is_harmless = name.startswith("git") and {"-n", "-nd", "-dn", "--dry-run", "--cached", "--staged"}.intersection(
            words
        )
        return ([], False) if is_harmless and "--worktree" not in words else (operands or ["."], True)
    if name in _COPYING and operands:
        return _copied(words, operands), operands[0] == "/dev/null" or any(
            word.startswith("--delete") for word in words
        )
    if name == "tee":
        return operands, not {"-a", "--append"}.intersection(words)
    if name in _CHANGING:
        return operands, False
    if name == "git checkout" and "-b" not in words:  # any other operand is a branch
        return [one for place, one in enumerate(operands) if place or "--" in words or _A_PATH.search(one)], True
    if name in ("git clone", "git worktree") and operands[1:]:
        return operands[1:2], False
    if name in ("sed", "perl", "yq"):
        return _edited_in_place(words, operands), False
    if name == "find" and "-delete" in words:
        return list(found_by(words)), True
    if name == "git reset" and "--hard" in words:
        return ["."], True
    if name in ("patch", "git apply") and not {"--check", "--dry-run"}.intersection(words):
        return [FOUND], False
    if name == "dd":
        return [word.removeprefix("of=") for word in words if word.startswith("of=")], True
    targets = [value for option, value in pairwise(words) if re.fullmatch(_OUTPUT_OPTIONS.get(name, "(?!)"), option)]
    is_packing = name == "tar" and targets and re.match(r"-?[a-z]*c", words[1])
    return [] if is_packing else [target for target in targets if target != "."], False


def effect_of(words: Words, stdin: str) -> tuple[Effect, list[str]]:
    """With the files that it changes. Running tests counts as looking."""
    files, loses_content = _changed_files(words)
    folder = next((word[3:] for word in words if word.startswith("-C=")), "")
    files = [posixpath.join(folder, file) for file in files if not is_a_stream(file)]
    is_a_look = is_among(words, LOOKING) or runs_tests(words) or _LOOKING_FORM.match(_text(words))
    if files or not is_a_look:
        destroys = loses_content if files else _DESTROYING.match(f"{_text(words)} {stdin[:400]}")
        return "destroys" if destroys else "changes", files or [f"{folder}/.git"] * bool(folder)
    acts = any(map(_ACTING_OPTION.match, words)) or ("-u" in words and runs_tests(words))
    return "changes" if acts else "looks", []


def is_a_stream(path: str) -> bool:
    return path.startswith(("/dev/null", "/dev/std", "/dev/tty", "/dev/fd/")) or path in ("-", "$null", "NUL")
