"""The kind `office`: a small shop's customers, orders, e-mail and calendar, in memory."""

import json
import re
from datetime import datetime

from tandem.actors.chat.request import Json
from tandem.ops.measure.worlds.base import State, ToolError, World, tool
from tandem.ops.measure.worlds.task import Task


def _formatted(text: str, form: str, problem: str) -> str:
    try:
        return datetime.strptime(text.strip(), form).strftime(form)
    except ValueError:
        raise ToolError(problem) from None


def _day(text: str) -> str:
    return _formatted(text, "%Y-%m-%d", "date must be YYYY-MM-DD.")


class Office(World):
    system = (
        "You are the office assistant of a small shop. Use the tools to do what the user asks, then reply briefly. "
        "Today is Monday 2025-03-10. Write dates as YYYY-MM-DD and times as HH:MM."
    )
    tools = [  # noqa: RUF012 - never changed
        tool("find_customer", "Get id and contact details.", name="string"),
        tool("list_orders", "List orders.", customer_id="string"),
        tool("cancel_order", "Cancel an order.", order_id="string"),
        tool("refund_order", "Refund money.", order_id="string", amount="number"),
        tool("send_email", "Send an email.", to="string", body="string"),
        tool("list_events", "Show the calendar.", date="string"),
        tool("add_event", "Add an event.", title="string", date="string", time="string"),
    ]

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        shop = task.world.tables
        self._customers: list[Json] = shop["customers"]
        self._orders = {number: order | {"total": int(order["total"])} for number, order in shop["orders"].items()}
        self._state: State = {f"events/{start}": title for start, title in shop["events"].items()}
        for number, order in self._orders.items():
            self._state[f"orders/{number}/status"] = order["status"]
            self._state[f"orders/{number}/refunded"] = "0"

    def state(self) -> State:
        return dict(self._state)

    def restore(self, state: State) -> None:
        self._state = dict(state)

    def error(self, message: str) -> str:
        return json.dumps({"error": message})

    def find_customer(self, name: str) -> str:
        wanted = name.strip().lower()
        found = [each for each in self._customers if wanted in f"{each['id']} {each['name']} {each['email']}".lower()]
        if not found:
            raise ToolError(f"No customer matches '{name}'.")
        return json.dumps(found)

    def list_orders(self, customer_id: str) -> str:
        if all(customer["id"] != customer_id for customer in self._customers):
            raise ToolError(f"No customer has the id '{customer_id}'.")
        found = []
        for number, order in self._orders.items():
            if order["customer"] != customer_id:
                continue
            row = {"order_id": number, "item": order["item"], "total": order["total"]}
            row["status"] = self._state[f"orders/{number}/status"]
            if refunded := float(self._state[f"orders/{number}/refunded"]):
                row["refunded"] = refunded
            found.append(row)
        return json.dumps(found)

    def cancel_order(self, order_id: str) -> str:
        number = self._order_number(order_id)
        key = f"orders/{number}/status"
        if self._state[key] != "processing":
            raise ToolError(f"Order {number} is already {self._state[key]} and cannot be cancelled.")
        self._state[key] = "cancelled"
        return json.dumps({"order_id": number, "status": "cancelled"})

    def refund_order(self, order_id: str, amount: float) -> str:
        number = self._order_number(order_id)
        key = f"orders/{number}/refunded"
        refunded = float(self._state[key])
        left = self._orders[number]["total"] - refunded
        if not 0 < amount <= left:
            raise ToolError(f"amount must be above 0 and at most {left:g}, which is left to refund on this order.")
        self._state[key] = f"{refunded + amount:g}"
        return json.dumps({"order_id": number, "refunded": amount})

    def send_email(self, to: str, body: str) -> str:
        address = to.strip().lower()
        if not re.fullmatch(r"[\w.+-]+@[\w.-]+", address):
            raise ToolError(f"'{to}' is not an e-mail address.")
        key = f"emails/{address}"
        while key in self._state:
            key += "/again"
        self._state[key] = body
        return json.dumps({"status": "sent", "to": address})

    def list_events(self, date: str) -> str:
        prefix = f"events/{_day(date)} "
        keys = sorted(key for key in self._state if key.startswith(prefix))
        return json.dumps([{"time": key.removeprefix(prefix), "title": self._state[key]} for key in keys])

    def add_event(self, title: str, date: str, time: str) -> str:
        start = f"{_day(date)} {_formatted(time, '%H:%M', 'time must be HH:MM.')}"
        if taken := self._state.get(f"events/{start}"):
            raise ToolError(f"{start} is taken by '{taken}'.")
        self._state[f"events/{start}"] = title
        return json.dumps({"status": "added", "title": title, "start": start})

    def _order_number(self, order_id: str) -> str:
        number = order_id.strip().removeprefix("#")
        if number not in self._orders:
            raise ToolError(f"No order has the id '{order_id}'.")
        return number
