"""How long a large hire takes, and how often the example's billing worker makes the right call."""

import json
from collections.abc import Iterator

from tandem.api.journal import arguments_digest
from tandem.ops.bench.traffic import user
from tandem.ops.client import Client
from tandem.ops.driver.workforce import generate, hire
from tandem.ops.measure.figures import Figure, Options, medians, scratch, seconds

_WORKER = "worker/support.billing"
_BLOCK = '''from tandem.packages import block

@block
def lookup(key: str) -> str:
    """Look up."""
    return key
'''
_WORKER_FILE = "---\ndescription: d\npackages: [lookups]\n---\nBe brief."
_OWN_PACKAGE_FILE = "---\ndescription: d\n---\nSign your name."
_LOOKUP = "lookup-invoice"
_REFUND = "issue-refund"
_REQUESTS = (
    ("Can you look up invoice INV-1001?", _LOOKUP, {"invoice_id": "INV-1001"}),
    ("What's the status of INV-1002?", _LOOKUP, {"invoice_id": "INV-1002"}),
    ("how much was i charged on INV-1003", _LOOKUP, {"invoice_id": "INV-1003"}),
    ("I need the details for my bill, the number is INV-1004.", _LOOKUP, {"invoice_id": "INV-1004"}),
    ("INV-1005: has any of it been paid back yet?", _LOOKUP, {"invoice_id": "INV-1005"}),
    ("Please refund $20 on invoice INV-1001.", _REFUND, {"invoice_id": "INV-1001", "amount": 20}),
    (
        "I was overcharged by 15 dollars on INV-1002 and want it back.",
        _REFUND,
        {"invoice_id": "INV-1002", "amount": 15},
    ),
    ("Issue a refund of 12.50 against INV-1003.", _REFUND, {"invoice_id": "INV-1003", "amount": 12.5}),
    ("The lamp arrived broken. Give me $30 back, invoice INV-1004.", _REFUND, {"invoice_id": "INV-1004", "amount": 30}),
    ("INV-1005 refund 5 please", _REFUND, {"invoice_id": "INV-1005", "amount": 5}),
)


def _hiring(rounds: int) -> Iterator[Figure]:
    with scratch() as root:
        files = {
            "org/packages/lookups/PACKAGE.md": "---\ndescription: d\n---\nLook first.",
            "org/packages/lookups/blocks/lookup.py": _BLOCK,
        }
        for number in range(1000):
            worker = f"teams/team-{number // 50}/workers/worker-{number}"
            files[f"{worker}/WORKER.md"] = _WORKER_FILE
            files[f"{worker}/packages/own/PACKAGE.md"] = _OWN_PACKAGE_FILE
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        generate(root, check=False)
        times_s = [seconds(lambda: hire(root)) for _ in range(rounds)]
        yield from medians("reading and hiring 1,000 workers", {"tandem": times_s}, "s")


def _calls_made(client: Client, request: str) -> set[tuple[str, str]]:
    """Each tool that the worker calls for this request, with the hash of its arguments."""
    newest = client.call("GET", "/v1/conductor/journal?limit=1")["rows"]
    body = {"model": _WORKER, "messages": [user(request)], "temperature": 0, "max_tokens": 120}
    client.call("POST", "/v1/chat/completions", body)
    rows = client.call("GET", "/v1/conductor/journal?kind=block&limit=20")["rows"]
    if newest:
        rows = [row for row in rows if row["id"] > newest[0]["id"]]
    return {(row["tool"], row["arguments_hash"]) for row in rows}


def measure(options: Options) -> Iterator[Figure]:
    """The second part needs a server with `--workforce examples/workforce`."""
    yield from _hiring(options.rounds)
    client = options.client()
    right = 0
    for request, tool, arguments in _REQUESTS:
        calls = _calls_made(client, request)
        unasked_refund = tool != _REFUND and any(name == _REFUND for name, _ in calls)
        if (tool, arguments_digest(json.dumps(arguments))) in calls and not unasked_refund:
            right += 1
    yield Figure(f"right tool and arguments, of {len(_REQUESTS)}", _WORKER, right)
