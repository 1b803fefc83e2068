"""Packages: texts that tell a model how a kind of work is done well, and the workers that hold them."""

from tandem.packages.workforce.blocks import Block, Context, block
from tandem.packages.workforce.hire import HireError, Seat, hire_workforce
from tandem.packages.workforce.kinds import Kind, Preset, SeatPackage, WorkerSettings
from tandem.packages.workforce.reader import read_declared_roster, read_workforce
from tandem.packages.workforce.registry import load_blocks, load_kinds

__all__ = [
    "Block",
    "Context",
    "HireError",
    "Kind",
    "Preset",
    "Seat",
    "SeatPackage",
    "WorkerSettings",
    "block",
    "hire_workforce",
    "load_blocks",
    "load_kinds",
    "read_declared_roster",
    "read_workforce",
]
