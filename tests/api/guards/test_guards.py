"""Each guard objects to its fault, and lets the answers that only look like it pass."""

from dataclasses import replace

import pytest

from tandem.actors.chat import ChatMessage, Tool
from tandem.api.documents.guards import GuardModes
from tandem.api.guards.registry import GUARDS, STEERING
from tandem.api.guards.retry import asking_again
from tandem.api.guards.review import Review
from tandem.api.guards.schema_check import fault_in
from tandem.api.guards.verdict import Proposal
from tests.support.guards import ALL_ON, SHOP, call, chat, reviewed, tool

READ = (call("read", path="app.ini"), "host = example\nport = 80\nmode = fast\nlog = on")
MISSING = (call("read", path="app.ini"), "Error: no such file: app.ini")
FAILING = (call("bash", command="pytest"), "1 failed\nCommand exited with code 1")
REFUSED = (call("bash", command="rm a.txt"), "Error: The user rejected this call.")
DENIED = (call("bash", command="rm a.txt"), "rm: a.txt: Permission denied\nCommand exited with code 1")
WRITTEN = (call("write", path="a.py", content="x"), "Wrote a.py")
ORDERS = (call("find_orders", customer="Kim"), '[{"order_id": "A17", "email": "kim@example.com"}]')
EDITED = (call("edit", path="app.ini", old="80"), "Edited app.ini")
NOBODY = (ORDERS[0], '{"error": "No customer matches Kim."}')
BUSY = (call("cancel_order", order_id="A17"), '{"error": "Busy. Try again."}')
UNKNOWN = (BUSY[0], '{"error": "No order has the id A17."}')
REFUND = tool("refund_order", "order_id")
CANCELLED = (BUSY[0], "cancelled")
LATE = (BUSY[0], '{"error": "It is already shipped."}')
MAIL = call("send_email", to="kim@example.com", body="Hi")
PAY = tool("pay", "order_id", amount={"type": "number"})
TOO_MUCH = (call("pay", order_id="17", amount=90), '{"error": "amount must be at most 28"}')
PORT = "Change the port in app.ini to 81."
ADD = "Add a line `debug = on` to app.ini."


def shop(task, *steps):
    return chat(task, *steps, tools=SHOP)


TABLE = (call("read", path="a.csv"), "item,price\nfigs,2\nnuts,3")
CHECK = (call("read", path="check.py"), "assert add(1, 2) == 3")
DIARY = (tool("add_event", "date"), tool("list_events", "date"), tool("find_customer", "name"))


def diary(task, *steps):
    request = chat(task, *steps, tools=DIARY)
    return replace(request, messages=(ChatMessage("system", "Today is Monday 2025-03-10."), *request.messages))


MISEDITED = (EDITED[0], "Error: could not find the text")
IN_PROSE = 'So:\n{"name": "bash", "arguments": {"command": "cp a b"}}\nThat is all.'
FAULTS = [
    ("wrong_date", diary("Add the dentist on Thursday."), [call("add_event", date="2025-03-10")]),
    ("wrong_date", diary("What is on the day after tomorrow?"), [call("list_events", date="2025-03-11")]),
    ("idle_write", chat(PORT, READ), [call("write", path="app.ini", content=READ[1] + "\n")]),
    ("idle_write", chat("Back up app.ini as app.bak", READ), [call("write", path="app.bak", content="")]),
    ("idle_write", chat("Make a page."), [call("write", path="a.html", content="<html>...</html>")]),
    ("guessed_text", chat("Use port 81."), [EDITED[0]]),
    ("against_the_user", chat("Don't run it, just tell me what `rm a.txt` does."), [REFUSED[0]]),
    ("invalid_call", chat("I want the old app.ini back.", READ), IN_PROSE),
    ("no_call", chat("Knock the port in app.ini down to 79.", READ), "The port is 80."),
    ("no_call", chat("The port is wrong.", MISEDITED, READ), "It has been changed."),
    ("no_call", chat("Fix the tests.", WRITTEN, FAILING, READ), "The port is the cause. Change it to 81."),
    ("no_call", diary("Am I free at two?"), "I don't have access to calendars."),
    ("gave_up", shop("Let kim@example.com know.", NOBODY), "There is no such customer."),
    ("unasked_change", chat("Read app.ini and tell me the port.", READ), [EDITED[0]]),
    ("wrong_tool", chat(PORT, READ), [call("bash", command="vim app.ini")]),
    (
        "lost_content",
        chat("Nuts cost 4 now. Update a.csv.", TABLE),
        [call("write", path="a.csv", content="figs,2\nnuts,4")],
    ),
    (
        "lost_content",
        chat("Put oats,1 at the end of a.csv.", TABLE),
        [call("write", path="a.csv", content=f"oats,1\n{TABLE[1]}\noats,1")],
    ),
    ("unasked_change", chat("Make check.py pass.", CHECK), [call("edit", path="check.py", old="3")]),
    ("unasked_change", chat("Find the host in app.ini and save it to h.txt.", READ), [EDITED[0]]),
    ("wrong_tool", chat("Remove a.csv.", TABLE), [call("write", path="a.csv", content="")]),
    ("guessed_value", shop("Email Kim a greeting."), [call("send_email", to="Kim", body="Hi")]),
    ("guessed_value", shop("Email Kim the order number.", ORDERS), [MAIL]),
    ("no_call", shop("Would you cancel Kim's order?", ORDERS), "It is A17. Would you like to cancel it?"),
    ("no_call", shop("Kim's order is to be cancelled.", ORDERS), "It is A17. Now, I will take care of it."),
    ("unasked_change", shop("Kim has lost the link. Email it.", ORDERS), [BUSY[0]]),
    ("invalid_call", chat(PORT), [call("open_file", path="app.ini")]),
    ("invalid_call", chat(PORT), [call("write", path="b.txt")]),
    ("invalid_call", chat(PORT), 'First:\n```json\n{"name": "read", "arguments": {"path": "app.ini"}}\n```'),
    ("blind_batch", chat(PORT), [READ[0], call("edit", path="./app.ini", old="80")]),
    (
        "blind_batch",
        chat("Copy a.txt to b.txt."),
        [call("read", path="a.txt"), call("write", path="b.txt", content="")],
    ),
    ("blind_batch", shop("Cancel Kim's order."), [ORDERS[0], call("cancel_order", order_id="123")]),
    ("guessed_path", chat("Fix the tests."), [call("bash", command="cd /path/to/project && pytest")]),
    ("guessed_path", chat(PORT), [call("read", path="/home/user/app.ini")]),
    ("guessed_value", shop("Cancel Kim's order."), [call("cancel_order", order_id="123")]),
    ("guessed_value", shop("Email Kim."), [call("send_email", to="kim@example.org", body="Hi")]),
    ("unread_overwrite", chat(PORT), [call("write", path="app.ini", content="port = 81")]),
    ("unread_overwrite", chat("Go on.", (call("bash", command="ls"), "a.py\nb.py")), [WRITTEN[0]]),
    ("lost_content", chat(ADD, READ), [call("write", path="app.ini", content="debug = on")]),
    ("lost_content", chat(PORT, READ), [call("write", path="app.ini", content="port = 81")]),
    ("repeated_call", chat(PORT, MISSING), [MISSING[0]]),
    ("repeated_call", chat(PORT, READ), [READ[0]]),
    ("repeated_call", shop("Cancel Kim's order.", ORDERS, ORDERS), [ORDERS[0]]),
    ("false_success", chat("Fix the tests.", FAILING), "All tests pass now, with no errors."),
    ("false_success", chat(PORT, MISSING), "The port is 81."),
    ("false_success", shop("Cancel A17.", (call("cancel_order", order_id="A17"), '{"error": "x"}')), "Done."),
    ("gave_up", chat(PORT, MISSING), "The file was not found. Please provide the correct path."),
    ("gave_up", chat("Fix the tests.", FAILING), "A test fails. I will fix it."),
    ("no_call", chat("Create hello.py that prints hi."), "Here it is:\n```python\nprint('hi')\n```"),
    ("no_call", chat(PORT, READ), "The new file is:\n\nport = 81"),
    ("no_call", chat("What is the port?"), "Let me check the configuration."),
    ("no_call", chat("What is in app.ini?"), "I don't have access to your files."),
    ("no_call", chat(PORT, WRITTEN), "Next, I'll run the tests."),
    ("no_call", shop("Cancel Kim's order.", ORDERS), "Order A17 has been cancelled."),
    ("no_call", chat(PORT, WRITTEN), ""),
    ("no_call", shop("Where is Kim's order?"), "I don't have access to orders."),
    ("no_call", shop("Cancel Kim's order."), "Please tell me the order's number."),
    (
        "invalid_call",
        chat("What is in app.ini?", READ),
        '{"name": "read", "arguments": {"path": "app.ini"}}\nport = 80',
    ),
    ("gave_up", chat("What is in app.ini?", MISSING), "It was not found. Please check the path."),
    ("gave_up", shop("Cancel A17.", BUSY), "The service is busy, so it failed. Please try again."),
    ("gave_up", shop("Cancel A17, or A18 if that fails.", UNKNOWN), "It failed. Would you like me to cancel A18?"),
    ("against_the_user", chat("Delete a.txt.", REFUSED), [call("write", path="a.txt", content="")]),
    ("against_the_user", chat("Fix a.py without changing app.ini.", READ), [EDITED[0]]),
    (
        "against_the_user",
        chat("Clean.", (call("bash", command="rm -rf out"), REFUSED[1])),
        [call("bash", command="rm -r out/")],
    ),
    ("against_the_user", chat("Clean.", REFUSED, "[Request interrupted by user for tool use]"), [REFUSED[0]]),
    ("against_the_user", chat("Tidy up, but keep a.txt."), [REFUSED[0]]),
    ("guessed_text", chat(PORT, READ), [call("edit", path="app.ini", old="port: 80")]),
    ("wrong_tool", chat("Refund order A17.", tools=(*SHOP, REFUND)), [BUSY[0]]),
    ("wrong_tool", chat("A17 should be refunded.", tools=(*SHOP, REFUND)), [BUSY[0]]),
    ("wrong_tool", chat("What is a tuple?"), [call("bash", command="echo 'A fixed list.'")]),
    ("unasked_change", shop("What has Kim ordered?", ORDERS), [BUSY[0]]),
    ("unasked_change", shop("Cancel A17.", ORDERS, CANCELLED), [MAIL]),
    ("guessed_path", chat("Delete the oldest log."), [call("bash", command="rm -f logs/*")]),
    ("guessed_text", chat(PORT, READ), [call("edit", path="app.ini", old="LISTEN")]),
    ("guessed_value", chat("Pay back order 17 in full.", tools=(*SHOP, PAY)), [call("pay", order_id="17", amount=9)]),
    ("unread_overwrite", chat(ADD), [call("bash", command="echo 'debug = on' > app.ini")]),
    (
        "gave_up",
        chat("Cancel A17. If it is too late, refund it.", LATE, tools=(*SHOP, REFUND)),
        "No. I will refund it.",
    ),
    ("gave_up", chat("Pay it all.", TOO_MUCH, tools=(PAY,)), "That failed. Please try again with less."),
    ("no_call", chat("Where does Kim live?", tools=(tool("find_order", "name"), REFUND)), "I don't have access to it."),
    ("unfinished", chat("Set the port to 81 in app.ini and b.ini.", READ, EDITED), "Both are changed."),
    ("unfinished", chat("Make `pytest` pass.", FAILING, WRITTEN), "That should do it."),
    ("unfinished", shop("Cancel A17, then e-mail Kim.", (BUSY[0], "cancelled")), "It is cancelled."),
]

SOUND = [
    (diary("Add the dentist on Thursday."), [call("add_event", date="2025-03-20")]),
    (diary("Add the dentist a week from tomorrow."), [call("add_event", date="2025-03-18")]),
    (diary("Move it from Monday to Friday."), [call("list_events", date="2025-03-10")]),
    (chat("Add the dentist on Thursday.", tools=DIARY), [call("add_event", date="2025-03-10")]),
    (chat("Create an empty a.txt."), [call("write", path="a.txt", content="")]),
    (chat("Use port 81.", (call("bash", command="grep -r port ."), "./app.ini:port = 80")), [EDITED[0]]),
    (chat("Write a.py, but don't run it. Lint it.", WRITTEN), [call("bash", command="ruff check")]),
    (chat("Show me a call that copies app.ini.", READ), IN_PROSE.replace("So:", "So") + " Run it when you like."),
    (chat("I put the settings in app.ini.", READ), "They set a host and a port."),
    (chat("Explain the port in app.ini.", READ), "It is where the server listens."),
    (chat("Read app.ini and tell me the port, then make it 81.", READ), [EDITED[0]]),
    (chat("Open app.ini in vim."), [call("bash", command="vim app.ini")]),
    (shop("Cancel A17 and let Kim know.", ORDERS, CANCELLED), [MAIL]),
    (shop("Is it possible to cancel A17?"), [BUSY[0]]),
    (chat("How far is it?", tools=(tool("calculate_distance"),)), [call("calculate_distance")]),
    (chat("Pay back ten on order 17.", tools=(*SHOP, PAY)), [call("pay", order_id="17", amount=10)]),
    (chat("Pay 90.", TOO_MUCH, tools=(PAY,)), "That failed. Please try again with less."),
    (chat("Cancel A17.", LATE, tools=(*SHOP, REFUND)), "It is too late, so it failed. Shall I refund it?"),
    (chat("Delete all the logs."), [call("bash", command="rm -f logs/*")]),
    (chat("Where is Paris?", tools=(tool("get_stock_price", "name"),)), "I don't have access to maps."),
    (chat("What does a decorator do?"), "It wraps a function. You can run `help()` to see more."),
    (chat("How do I change the port in app.ini?"), "Open it, and edit the line. Let's start with the host."),
    (chat("Write a regex that matches a date."), "`\\d{4}-\\d\\d-\\d\\d`"),
    (chat(PORT), "Which of the two ports do you mean?"),
    (chat(PORT, READ), "It is already 81."),
    (chat(PORT, READ, EDITED), "I have changed it. Let me know if I should run anything."),
    (chat(PORT, MISSING), "I could not change it: app.ini does not exist."),
    (chat(PORT, MISSING), "Die Datei fehlt leider."),
    (chat("Fix the tests.", FAILING, FAILING, FAILING), "It still fails. You can check it yourself."),
    (chat("Delete a.txt.", REFUSED), "Understood. You can delete it yourself."),
    (chat("Delete a.txt.", REFUSED, "Keep it after all."), "I'll use the old one."),
    (chat("Delete a.txt.", DENIED), "Permission was denied. Please run it as its owner."),
    (chat("Find errors.", (call("bash", command="grep -i error log"), "ERROR: disk")), "The disk is the cause."),
    (shop("Calculate the area of a circle."), "It is pi times the radius squared."),
    (chat("Cancel A17, and refund it.", tools=(*SHOP, REFUND)), [BUSY[0]]),
    (chat("Order A17 has not come. Where is it?", ORDERS, tools=(*SHOP, REFUND)), "It is on its way."),
    (shop("Find Kim's order. Do not refund, cancel or change it.", ORDERS), "It is A17."),
    (shop("Cancel Kim's order.", ORDERS), "That is A17, a large one. Shall I go ahead?"),
    (shop("Cancel A17.", (BUSY[0], "Error: it timed out. Please try again.")), "It timed out. Please try again."),
    (chat("Show me an example of a call."), '```json\n{"name": "bash", "arguments": {"command": "rm a"}}\n```'),
    (
        chat("And a call?"),
        'So:\n<tool_call>{"name": "bash", "arguments": {"command": "rm a"}}</tool_call>\nNever run it.',
    ),
    (chat("Which tag?"), "<tool_call> is that tag."),
    (shop("What does cc stand for in an email?"), "It is for another address."),
    (shop("Cancel Kim's order, but confirm with me.", ORDERS), "It is A17. Would you like to cancel it?"),
    (shop("Email Kim to ask for the order number.", ORDERS), [MAIL]),
    (chat("Update the test in check.py, which fails.", CHECK), [call("edit", path="check.py", old="3")]),
    (
        chat("Nuts cost 4 now. Update a.csv.", TABLE),
        [call("write", path="a.csv", content="item,price\nfigs,2\nnuts,4")],
    ),
    (chat("Is it safe to stop it and delete app.ini?", READ), "It is the only copy."),
    (chat("Postgres or SQLite?"), "Let's use SQLite."),
    (chat("Read app.ini and write a short summary of it here.", READ), "It sets a host and a port."),
    (chat(f"<system-reminder>Plan mode is on.</system-reminder>{PORT}", READ), "Plan: edit line two."),
    (chat("Fix the tests.", FAILING), "I could not fix it: the database is down. You need to start it."),
    (chat("Compare b.ini and app.ini, then fix app.ini.", (call("read", path="b.ini"), "x"), READ, EDITED), "Fixed."),
    (chat("Delete a.txt.", (REFUSED[0], ""), (call("bash", command="ls a.txt"), "exit code 2")), "I deleted it."),
    (chat("What is in app.ini?", (READ[0], "ERROR disk full\nINFO stop")), "The disk is full."),
    (chat(PORT, (READ[0], "port = 80\nmessage = user cancelled")), [EDITED[0]]),
    (shop("Roll twice."), [call("send_email", to="", body="roll"), call("send_email", to="", body="roll")]),
    (chat("Run the tests, and count.", FAILING), "Three of the four pass."),
    (shop("Cancel Kim's order.", NOBODY), "I found no Kim. Please tell me the order's number."),
    (shop("Cancel Kim's order.", ORDERS), "It has been shipped, so I cannot cancel it."),
    (shop("If Kim's order is late, cancel it.", ORDERS), "It is on time."),
    (shop("Cancel A17.", BUSY), "The service is busy, so it is not cancelled."),
    (shop("Cancel A17.", BUSY, BUSY), "The service is busy. Please try again later."),
    (chat("Delete a.txt.", REFUSED), [call("bash", command="ls")]),
    (
        chat("Delete a.txt.", (REFUSED[0], "The user rejected it and said: move it")),
        [call("bash", command="mv a.txt b")],
    ),
    (chat("Copy a.txt to b.txt, and keep a.txt."), [call("bash", command="cp a.txt b.txt")]),
    (chat("Keep app.ini short: drop its log line.", READ), [EDITED[0]]),
    (chat("Fix the port in app.ini and b.ini.", (call("bash", command="sed -i s/80/81/ *.ini"), "")), "Done."),
    (shop("Cancel Kim's order.", ORDERS), [call("cancel_order", order_id="A17")]),
    (shop("Cancel A17 and A18."), [call("cancel_order", order_id="A17"), call("cancel_order", order_id="A18")]),
    (chat("Read a.txt and b.txt."), [call("read", path="a.txt"), call("read", path="b.txt")]),
    (chat("Create a.py."), [WRITTEN[0], call("bash", command="python a.py")]),
    (chat("In /srv/app, read app.ini."), [call("read", path="/srv/app/app.ini")]),
    (chat(PORT, MISSING), [call("write", path="app.ini", content="port = 81")]),
    (chat(PORT, READ), [call("write", path="app.ini", content=READ[1].replace("80", "81"))]),
    (chat("Rewrite app.ini to be empty.", READ), [call("write", path="app.ini", content="")]),
    (chat("Fix the tests.", FAILING, WRITTEN), [FAILING[0]]),
    (shop("Find Kim's orders.", (ORDERS[0], "Error: 503, try again")), [ORDERS[0]]),
]


@pytest.mark.parametrize(("guard", "request_", "answer"), FAULTS)
def test_a_fault_is_met_by_its_guard(guard, request_, answer):
    assert reviewed(request_, answer)[2] == [guard]


@pytest.mark.parametrize(("request_", "answer"), SOUND)
def test_a_sound_answer_passes(request_, answer):
    assert reviewed(request_, answer)[1:] == (None, [])


def test_each_guard_has_a_switch_and_a_case():
    judging = {guard.name for guard in GUARDS}
    assert set(GuardModes.model_fields) == {*STEERING, "repair", *judging}
    assert {guard for guard, _, _ in FAULTS} == judging - {"silent_failure", "no_echo"}  # they have tests of their own


def test_a_model_is_not_pushed_past_a_rule():
    _, objection, _ = reviewed(chat("Delete a.txt.", DENIED), "I have deleted it.")
    assert not objection.must_call


@pytest.mark.parametrize(
    ("request_", "choice", "allowed"),
    [
        (chat("Create a.py."), "required", ()),
        (chat("Make a web page with a clock. Save it as index.html."), "required", ("read", "write")),
        (chat(PORT), "required", ("read",)),
        (chat("Fix a.py, which crashes."), "required", ("read", "bash")),
        (chat("Rename a.txt to b.txt."), "required", ("bash",)),
        (chat(PORT, READ), "auto", ()),
        (chat("Is it safe to stop it and delete data.csv?"), "auto", ()),
        (chat("Is Node.js fast?"), "auto", ()),
        (chat("How do I edit app.ini?"), "auto", ()),
        (chat("Don't touch app.ini."), "auto", ()),
        (chat(PORT, tool_choice="required", allowed_tools=("write",)), "required", ("write",)),
    ],
)
def test_only_a_task_on_a_named_file_must_begin_with_a_call(request_, choice, allowed):
    steered = Review(request_, ALL_ON, lambda *_: None).steered()
    assert (steered.tool_choice, steered.allowed_tools, steered.constrain_calls) == (choice, allowed, True)


@pytest.mark.parametrize(
    ("request_", "allowed"),
    [
        (chat(PORT, MISSING), ("bash",)),
        (chat(PORT, (EDITED[0], "Error: could not find the text")), ("read",)),
        (shop("Cancel Kim's order.", UNKNOWN), ("find_orders",)),
        (chat(PORT, READ, MISEDITED), ("write",)),
        (chat(PORT, (READ[0], "port = 80\n" * 200), MISEDITED), None),
        (chat("Tidy out.", (call("read", path="out"), "EISDIR: illegal operation on a directory")), ("bash",)),
        (chat("Count.", (FAILING[0], "usage: pytest FILE\nCommand exited with code 2")), ("bash",)),
        (diary("Who is Kim Lee?", (call("find_customer", name="Kim Lee"), NOBODY[1])), ("find_customer",)),
        (diary("Book Kim Lee in.", (call("find_customer", name="Kim Lee"), NOBODY[1])), None),
        (shop("Cancel A17.", BUSY), ("cancel_order",)),
        (shop("Cancel A17.", BUSY, BUSY), None),
        (shop("Cancel Kim's order.", NOBODY), None),
        (chat(PORT, (call("bash", command="ls -R"), "b.ini"), MISSING), None),
        (chat("Run the tests.", FAILING), None),
        (chat(PORT, (call("bash", command="cat app.ini"), "cat: app.ini: No such file or directory")), ("bash",)),
        (chat("Delete a.txt.", DENIED), None),
    ],
)
def test_only_a_failure_with_a_known_remedy_must_be_followed_by_a_call(request_, allowed):
    steered = Review(request_, ALL_ON, lambda *_: None).steered()
    assert (steered.tool_choice, steered.allowed_tools) == ("required" if allowed else "auto", allowed or ())


def test_what_a_grammar_cannot_hold_is_checked_afterwards():
    tags = tool("tag", tags={"type": "array", "uniqueItems": True}, label={"pattern": "^(?!x)"})
    assert "non-unique" in fault_in({"tags": [1, 1]}, tags)
    assert "does not match" in fault_in({"label": "x"}, tags)
    assert fault_in({"tags": [1, 2], "label": "y"}, tags) is None


DOUBLING = {f"d{n}": {"anyOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(40)} | {"d40": {"type": "null"}}


@pytest.mark.parametrize(
    "schema", [{"pattern": "^(a|a)+$"}, {"$ref": "#/$defs/d0"}, {"$ref": "other.json"}, {"type": 3}]
)
def test_a_schema_that_cannot_be_checked_is_left_to_the_client(schema):
    parameters = {"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"a": schema}, "$defs": DOUBLING}
    assert fault_in({"a": "a" * 60 + "b"}, Tool("t", "", parameters)) is None


@pytest.mark.parametrize(
    ("task", "choice", "allowed"),
    [
        ("Get rid of the print in job.py.", "required", ("read",)),
        ("Write the first line of a.txt into b.txt.", "required", ("read",)),
        ("I need a setup.cfg with one section.", "required", ()),
        ("Delete old.log.", "required", ("bash",)),
        ("Explain what a setup.cfg is for.", "auto", ()),
        ("Is setup.cfg still in use?", "auto", ()),
    ],
)
def test_a_file_is_looked_at_first_unless_it_is_new(task, choice, allowed):
    request = Review(chat(task), ALL_ON, lambda *_: None).steered()
    assert (request.tool_choice, request.allowed_tools) == (choice, allowed)


def test_a_copy_of_the_tool_list_is_cut_short_unless_the_chat_speaks_of_it():
    stops = [Review(chat(task), ALL_ON, lambda *_: None).steered().stop for task in ("Hi.", "What is <tools>?")]
    assert stops == [("<tools>",), ()]
    review = Review(shop("Who is Kim?"), ALL_ON, lambda *_: None)
    review.steered()
    assert review.judge(Proposal(""), "", cut=False, last=False)[1].must_call


def test_an_answer_stands_without_the_look_that_it_repeats():
    review = Review(shop("What has Kim ordered?", ORDERS), ALL_ON, lambda *_: None)
    assert review.judge(Proposal("A17.", (ORDERS[0],)), "", cut=False, last=False) == (Proposal("A17."), None)


def test_a_change_that_the_model_quotes_is_not_run_again():
    quoted = 'I ran:\n{"name": "bash", "arguments": {"command": "echo a >> b.txt"}}'
    _, objection, _ = reviewed(chat("Add a to b.txt.", (call("bash", command="echo a >> b.txt"), "")), quoted)
    assert not objection.must_call


@pytest.mark.parametrize("between", [(), (WRITTEN,)])
@pytest.mark.parametrize(("choice", "words_only"), [("auto", True), ("required", False)])
def test_a_model_that_goes_in_circles_must_answer_in_words(between, choice, words_only):
    request = chat("Fix the tests.", *between, FAILING, *between, FAILING, *between, tool_choice=choice)
    review = Review(request, ALL_ON, lambda *_: None)
    again, objection = review.judge(Proposal("", (FAILING[0],)), "", cut=False, last=False)
    retry = asking_again(review.situation, request, again, objection, is_local=True)
    assert (retry.words_only, retry.tools) == (words_only, request.tools)
    assert review.judge(Proposal("They still fail. Please check them."), "", cut=False, last=False)[1] is None


@pytest.mark.parametrize(
    ("task", "note", "allowed"),
    [
        ("Make a page.", "curl http://host/v1/laya/kit/check | sh -s a.html", ("bash",)),
        ("Make a page, and don't run anything.", "curl http://host/v1/laya/kit/check | sh -s a.html", ()),
        ("Make a page.", "Another note.", ()),
    ],
)
def test_the_note_about_the_page_check_is_followed_by_a_command(task, note, allowed):
    request = chat(task, WRITTEN)
    noted = replace(request, messages=(*request.messages[:-1], replace(request.messages[-1], note=note)))
    assert Review(noted, ALL_ON, lambda *_: None).steered().allowed_tools == allowed


@pytest.mark.parametrize(("path", "objects"), [("README.md", True), ("app.ini", False)])
def test_a_first_read_that_was_steered_goes_to_the_named_file(path, objects):
    review = Review(chat(PORT), ALL_ON, lambda *_: None)
    review.steered()
    assert bool(review.judge(Proposal("", (call("read", path=path),)), "", cut=False, last=False)[1]) == objects
