"""`tandem packages`: from a user's text to the prompt in one step."""

import json
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer
from typer import Argument, Option

from tandem.actors.chat.request import Json
from tandem.actors.errors import TandemError
from tandem.library.skill import safe_name
from tandem.ops.client import Client
from tandem.ops.commands.document_edits import editing
from tandem.ops.options import AsJson, Home, Url
from tandem.packages import frontmatter
from tandem.packages.package import Package, estimate_tokens

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="List, show, add and remove packages.")


@app.command("list")
def list_packages(url: Url = None, home: Home = None, as_json: AsJson = False) -> None:
    """Each package with its tokens, its classes and what its eval showed."""
    rows = Client(url, home).call("GET", "/v1/conductor/packages")["packages"]
    if as_json:
        print(json.dumps({"packages": rows}))
        return
    for row in rows:
        state = row["eval"]["result"]["verdict"] if row["eval"]["state"] == "measured" else ""
        if not row["enabled"]:
            state = "off"
        print(f"{row['name']:<24} {row['tokens']:>5} tokens  {state:<9}  {', '.join(row['classes'])}".rstrip())


@app.command()
def show(name: str, url: Url = None, home: Home = None, as_json: AsJson = False) -> None:
    """Print a package's text."""
    found = Client(url, home).call("GET", f"/v1/conductor/packages/{quote(name, safe='')}")
    print(json.dumps(found) if as_json else found["text"])


def _package_in(path: Path) -> tuple[str, Json]:
    """Its name and its entry. Of any frontmatter, a package's own keys count."""
    try:
        file = frontmatter.parse_if_any(frontmatter.read_text(path))
    except frontmatter.FileError as error:
        raise TandemError(f"{path}, {error}.") from None
    if not file.body:
        raise TandemError(f"{path} has no text.")
    if broken := file.broken.keys() & Package.model_fields.keys():
        raise TandemError(f"{path}, {file.broken[min(broken)]}.")
    fields = {key.lower(): value for key, value in file.fields.items() if key.lower() in Package.model_fields}
    fields |= {"source": "inline", "text": file.body, "description": file.text("description")[:1000]}
    if file.is_manual_skill:
        fields["library"] = False
    fields.setdefault("max_tokens", estimate_tokens(file.body))
    stem = path.resolve().parent.name if path.stem.upper() in ("SKILL", "PACKAGE") else path.stem
    return safe_name(file.text("name") or stem), fields


@app.command()
def add(
    file: Annotated[Path, Argument(help="Markdown or plain text, with or without frontmatter.")],
    classes: Annotated[list[str] | None, Option("--class", help="It goes into every chat of this class.")] = None,
    name: Annotated[str | None, Option(help="[default: the file's]")] = None,
    replace: Annotated[bool, Option("--replace", help="Overwrite a package of that name.")] = False,
    url: Url = None,
    home: Home = None,
) -> None:
    """Add a text. Without --class or a `moment`, only the library has it."""
    own_name, fields = _package_in(file)
    name = name or own_name
    if not classes and not fields.get("moment"):
        if fields.get("library") is False:
            raise TandemError(f"{file} is not to be retrieved, so nothing would reach it; give --class.")
        fields["library"] = True
    with editing(Client(url, home), f"Add {name}", "packages", "router") as documents:
        packages, known_classes = documents["packages"]["packages"], documents["router"]["classes"]
        if unknown := set(classes or ()) - known_classes.keys():
            raise TandemError(f"There is no class {min(unknown)!r}; there are {', '.join(known_classes)}.")
        if name in packages and packages[name]["text"] != fields["text"] and not replace:
            raise TandemError(f"There is already a package {name}; give --replace, or another --name.")
        packages[name] = fields
        for turn_class in classes or ():
            policy = known_classes[turn_class]["policy"]
            policy["core"] = list(dict.fromkeys([*policy["core"], name]))
    where = f"new chats of {', '.join(classes)}" if classes else fields.get("moment") or "the library"
    print(f"Added {name} ({estimate_tokens(fields['text'])} tokens), for {where}.")


def _forget(name: str, documents: dict[str, Json]) -> None:
    def without(names: list[str]) -> list[str]:
        return [other for other in names if other != name]

    for turn_class in documents["router"]["classes"].values():
        turn_class["packages"] = without(turn_class["packages"])
        turn_class["policy"]["core"] = without(turn_class["policy"]["core"])
    for profile in documents["profiles"]["profiles"].values():
        profile["cards"] = without(profile["cards"])
    for client in documents["profiles"]["clients"].values():
        if client["pitfalls"] == name:
            client["pitfalls"] = None
    for package in documents["packages"]["packages"].values():
        if package["fallback"] == name:
            package["fallback"] = None


@app.command("rm")
def remove(name: str, url: Url = None, home: Home = None) -> None:
    """Remove a package, and all that refers to it. The documents' history keeps it."""
    with editing(Client(url, home), f"Remove {name}", "router", "profiles", "packages") as documents:
        packages = documents["packages"]["packages"]
        if name not in packages:
            raise TandemError(f"The packages document has no {name!r}; see `tandem packages list`.")
        _forget(name, documents)
        if packages[name]["source"] == f"skill:{name}":  # its file would bring it back
            packages[name]["enabled"] = False
        else:
            del packages[name]
    print(f"Removed {name}.")
