"""A chat about an inn's bookings."""

import json
from dataclasses import replace

from tests.support.guards import call, chat, tool

FIND = replace(tool("find_bookings", guest={"type": "string"}, room={"type": "string"}), effect="looks")
CANCEL = replace(tool("cancel_booking", "booking_id"), effect="destroys")
CHARGE = replace(tool("charge_booking", "booking_id", amount={"type": "number"}), effect="changes")
NOTE = replace(tool("add_note", "text", "at"), description="`at` is YYYY-MM-DD HH:MM:SS.", effect="changes")
ROWS = [{"booking_id": f"B{n}1", "guest": guest} for n, guest in enumerate(["Ida Lund", "Tom Vik", "Eva Ek"], 1)]
FOUND = (call("find_bookings"), json.dumps(ROWS))
WRITTEN = '{"name": "cancel_booking", "arguments": {"booking_id": "B11"}}'
TASK = "Cancel the booking of Ida Lund."


def inn(task, *steps):
    return chat(task, *steps, tools=(FIND, CANCEL, CHARGE, NOTE))
