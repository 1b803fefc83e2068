"""Why a file could not be read, as a clause of a message."""

from pydantic import ValidationError

from tandem.actors.errors import first_line


def cause_of(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return first_line(error)
    fault = error.errors()[0]
    return f"{'.'.join(map(str, fault['loc']))}: {fault['msg'].removeprefix('Value error, ')}".removeprefix(": ")
