"""`tandem service`."""

import os
import sys

import typer

from tandem.actors.config_file import config_path
from tandem.actors.errors import TandemError
from tandem.actors.settings import Settings
from tandem.ops.driver.home import server_process
from tandem.ops.upkeep.service.launchd import Launchd
from tandem.ops.upkeep.service.manager import LOCATION_VARIABLES, ServiceManager
from tandem.ops.upkeep.service.systemd import Systemd

app = typer.Typer(help="Have the system start the server when you log in.", no_args_is_help=True, rich_markup_mode=None)


def _manager() -> ServiceManager:
    return Launchd() if sys.platform == "darwin" else Systemd()


def _variables_left_behind() -> list[str]:
    names = [f"TANDEM_{field.upper()}" for field in Settings.model_fields]
    return [name for name in names if os.environ.get(name) and name not in LOCATION_VARIABLES]


@app.command()
def install() -> None:
    """Install and start a systemd user unit, or a launchd agent on a Mac."""
    manager = _manager()
    settings = Settings()  # a bad setting is refused here, where somebody sees it
    if not manager.file.exists() and server_process(settings.home):
        raise TandemError(f"A server already runs on {settings.home}; end it with `tandem stop` first.")
    manager.install()
    print(f"The service is installed as {manager.file}, and is starting; see `tandem status` and `tandem logs`.")
    print(f"It takes its settings from {config_path(settings.config)}.")
    if left_behind := _variables_left_behind():
        print(f"It does not get {', '.join(left_behind)} from this shell.")
    print(manager.advice)


@app.command()
def uninstall() -> None:
    """Stop the service and remove it. Your data and models stay."""
    manager = _manager()
    if not manager.file.exists():
        print("No service is installed.")
        return
    manager.uninstall()
    print("The service is stopped and removed.")
