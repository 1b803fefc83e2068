"""Small jobs from the request to the last words: real commands in a real folder, and a scripted model."""

import pytest

from tests.support.coder import TOOLS, Coder
from tests.support.guards import call, chat, turn

PRICES = '''\
import math


def rounded(amount):
    return math.floor(amount)


def with_tax(price, rate=20):
    """The price that a customer pays."""
    # Rates are in per cent.
    return rounded(price - price * rate / 100)
'''
RIGHT = PRICES.replace("price - price", "price + price")
FILLER = "".join(f"def step_{n}(x):\n    return x + {n}\n\n\n" for n in range(60))
SHOP = {
    "shop/__init__.py": "from shop.prices import with_tax\n",
    "shop/prices.py": PRICES,
    "shop/steps.py": FILLER,
    "tests/test_prices.py": "from shop import with_tax\n\n\ndef test_free():\n    assert with_tax(0) == 0\n",
}
BUG = "with_tax(100) gives 80, but it should be 120. Please fix it."
# Tandem begins these answers for the model.
EXAMPLE = " with_tax(100) == 120"
NO_EXAMPLES = [" True"] * 3


def rewrite(body):
    return f"def with_tax(price, rate=20):\n    {body}"


FIX = rewrite("return rounded(price + price * rate / 100)")


def prompt(request):
    return "\n".join(message.text + message.note for message in request.messages)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_fix_is_one_line_and_the_last_words_say_what_was_run(tmp_path, line_end):
    coder = Coder(tmp_path, SHOP | {"shop/prices.py": PRICES.replace("\n", line_end)})
    said = coder.say(BUG, EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == RIGHT.replace("\n", line_end)
    (edit,) = [made.parsed_arguments() for made in coder.calls if made.name == "edit"]
    assert "\n" not in edit["old"]
    assert all(part in said for part in ("shop/prices.py", "1 passed", "assert with_tax(100) == 120"))
    assert not any(asked.tools or "step_7" in prompt(asked) for asked in coder.asked)


def test_a_wrong_try_is_taken_back_and_the_model_is_told_why(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say(BUG, EXAMPLE, rewrite("return 120"), FIX)
    assert coder.text("shop/prices.py") == RIGHT
    assert all(fact in prompt(coder.asked[-1]) for fact in ("it gives 80, and not 120", "breaks tests/test_prices.py"))


def test_if_nothing_passes_the_project_is_as_before_whatever_the_model_claims(tmp_path):
    coder = Coder(tmp_path, SHOP)
    said = coder.say(BUG, EXAMPLE, *(rewrite(f"return price * {n}  # The code is fixed.") for n in range(2, 9)))
    assert coder.text("shop/prices.py") == PRICES
    assert ("I tried" in said, "taken back" in said, "is fixed" in said) == (True, True, False)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (rewrite("return rounded(price +"), "does not parse"),
        (rewrite("return rounded(price - price * rate / 100)"), "changes nothing"),
        (rewrite("return gross(price)"), "`gross` is not defined"),
        ("```\nI have fixed it.", "does not parse"),
    ],
)
def test_an_unusable_answer_never_reaches_the_project(tmp_path, answer, told):
    coder = Coder(tmp_path, SHOP)
    assert coder.say(BUG, EXAMPLE, answer).endswith("I have changed nothing.")
    assert told in prompt(coder.asked[2])
    assert "edit" not in {made.name for made in coder.calls}


def test_a_change_of_the_users_is_never_written_over(tmp_path):
    coder = Coder(tmp_path, SHOP)

    def user_edits(made):
        (tmp_path / "shop/prices.py").write_text(coder.text("shop/prices.py").replace("return 7", "return 8"))

    coder.before_call = user_edits
    said = coder.say(BUG, EXAMPLE, rewrite("return 7"))
    assert ("return 8" in coder.text("shop/prices.py"), "could not take this change back" in said) == (True, True)


@pytest.mark.parametrize(("answer", "text"), [("Yes.", RIGHT), ("No.", PRICES)])
def test_a_change_that_nothing_can_check_is_put_to_the_user(tmp_path, answer, text):
    coder = Coder(tmp_path, SHOP)
    said = coder.say("with_tax gives too little. Please fix it.", *NO_EXAMPLES, FIX)
    assert (said.endswith("Shall I go ahead?"), "+    return rounded(price + price" in said) == (True, True)
    assert coder.text("shop/prices.py") == PRICES
    asked = len(coder.asked)
    coder.say(answer)
    assert (coder.text("shop/prices.py"), len(coder.asked)) == (text, asked)


def test_a_failing_test_is_evidence_without_an_example(tmp_path):
    test = "from shop import with_tax\n\n\ndef test_with_tax():\n    assert with_tax(10) == 12\n"
    coder = Coder(tmp_path, SHOP | {"tests/test_prices.py": test})
    assert "1 failed before" in coder.say("with_tax gives too little. Please fix it.", *NO_EXAMPLES, FIX)
    assert coder.text("shop/prices.py") == RIGHT


def test_the_example_leads_to_a_function_in_a_file_that_the_search_has_missed(tmp_path):
    files = {
        "shop/prices.py": "from shop.zz import q\n\n\ndef with_tax(price):\n    return q(price)\n",
        "shop/zz.py": "def q(p):\n    return p * 0.8\n",
    }
    coder = Coder(tmp_path, SHOP | files)
    coder.say(BUG, EXAMPLE, "def q(p):\n    return p * 1.2")
    assert coder.text("shop/zz.py") == "def q(p):\n    return p * 1.2\n"


def test_a_new_function_goes_into_the_package_that_the_request_names(tmp_path):
    coder = Coder(
        tmp_path,
        SHOP | {"shop/__init__.py": "from shop.prices import with_tax\n\n\ndef net(price):\n    return price\n"},
    )
    coder.say(
        "Add shop.doubled(price), which returns 2 * net(price).",
        " shop.doubled(2) == 4",
        "def doubled(price):\n  return 2 * net(price)",
    )
    assert coder.text("shop/__init__.py").endswith("price\n\n\ndef doubled(price):\n    return 2 * net(price)\n")


def test_javascript_is_mended_in_its_own_indentation(tmp_path):
    text = "function half(n) {\n\tconst part = n / 3;\n\treturn part;\n}\nmodule.exports = { half };\n"
    coder = Coder(tmp_path, {"index.js": text, "notes.md": "x\n" * 200})
    coder.say(
        "half(6) gives 2 and not 3. Fix it.",
        "half(6), 3);",
        "function half(n) {\n  const part = n / 2;\n  return part;\n}",
    )
    assert coder.text("index.js") == text.replace("3", "2")


def test_an_example_that_reaches_out_is_not_run(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say(BUG, " open('made', 'w') == with_tax(1)", FIX)
    assert not (tmp_path / "made").exists()


def test_a_file_that_the_client_cuts_short_is_read_to_its_end(tmp_path):
    system = "You are an expert coding assistant operating inside pi."
    coder = Coder(tmp_path, SHOP | {"shop/prices.py": FILLER * 3 + PRICES}, system, read_lines=100)
    coder.say(BUG, EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == FILLER * 3 + RIGHT


def test_so_is_one_whose_pieces_lose_their_middle(tmp_path):
    coder = Coder(tmp_path, SHOP | {"shop/prices.py": FILLER * 3 + PRICES})

    def clipped(made):
        output = coder.run(made)
        return f"Warning: truncated output\n{output[:2_000]}…cut…{output[-2_000:]}" if len(output) > 4_000 else output

    coder.before_call = clipped
    coder.say(BUG, EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == FILLER * 3 + RIGHT


def test_undo_takes_back_the_last_request_and_its_calls_stay_out_of_the_models_sight(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say(BUG, EXAMPLE, rewrite("return 120"), FIX)
    assert "taken back" in coder.say("Undo that.")
    assert coder.text("shop/prices.py") == PRICES
    coder.say("Thanks!", "You are welcome.")
    assert not any(message.tool_calls for message in coder.asked[-1].messages[-5:])
    assert "Exit code" not in prompt(coder.asked[-1])


def test_a_second_undo_does_not_bring_the_change_back(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say(BUG, EXAMPLE, FIX)
    assert coder.say("Undo only the change to the comment.").endswith("Shall I go ahead?")
    assert "taken back" in coder.say("Yes.")
    assert ("left to take back" in coder.say("Undo that."), coder.text("shop/prices.py")) == (True, PRICES)


def test_an_edit_that_an_interruption_has_left_is_told_of_and_can_be_undone(tmp_path):
    coder = Coder(tmp_path, SHOP)

    def interrupt(made):
        if "return 7" in coder.text("shop/prices.py"):
            raise InterruptedError

    coder.before_call = interrupt
    with pytest.raises(InterruptedError):
        coder.say(BUG, EXAMPLE, rewrite("return 7"))
    coder.before_call = lambda made: None
    assert "+    return 7" in coder.say("Continue.")
    coder.say("Undo that.")
    assert coder.text("shop/prices.py") == PRICES


def test_further_words_after_a_question_are_a_request_of_their_own(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say("with_tax gives too little. Please fix it.", *NO_EXAMPLES, FIX)
    assert coder.say("Forget it. What does step_3 return?", "It adds 3.") == "It adds 3."


@pytest.mark.parametrize(
    ("words", "more"),
    [
        ("Don't rename with_tax to gross_price.", ""),
        ("Should I rename with_tax to gross_price?", ""),
        ("Rename the price parameter of with_tax to net_price.", ""),
        ("Rename with_tax to gross_price.", "gross_price = with_tax(1)"),
        ("Rename with_tax to gross_price.", "class Order:\n    def with_tax(self):\n        return 1"),
    ],
)
def test_a_rename_that_is_in_doubt_is_not_made(tmp_path, words, more):
    coder = Coder(tmp_path, SHOP | {"shop/orders.py": more})
    coder.say(words)
    assert coder.text("shop/prices.py") == PRICES


def test_the_projects_own_code_cannot_change_a_file_while_an_example_runs(tmp_path):
    purging = "from os import remove as drop\n" + PRICES.replace("    # Rates", "    drop('data.csv')\n    # Rates")
    coder = Coder(tmp_path, {"prices.py": purging, "steps.py": FILLER, "data.csv": "1"})
    coder.say(BUG, EXAMPLE)
    assert coder.text("data.csv") == "1"


def test_a_test_that_fails_for_reasons_of_its_own_does_not_undo_a_right_fix(tmp_path):
    tests = SHOP["tests/test_prices.py"] + "\n\ndef test_locale():\n    assert 0\n"
    coder = Coder(tmp_path, SHOP | {"tests/test_prices.py": tests})
    coder.say(BUG, EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == RIGHT


def test_a_rename_needs_no_model(tmp_path):
    coder = Coder(tmp_path, SHOP)
    assert "1 passed" in coder.say("Rename with_tax to gross_price everywhere.")
    assert {name: coder.text(name) for name in SHOP} == {
        name: text.replace("with_tax", "gross_price") for name, text in SHOP.items()
    }
    assert coder.asked == []
    assert [made.name for made in coder.calls].count("edit") == 3  # one a file, whatever order they run in


def test_a_question_is_answered_from_the_code_and_changes_nothing(tmp_path):
    coder = Coder(tmp_path, SHOP)
    assert coder.say("What is the default rate of with_tax?", "It is 20.") == "It is 20."
    assert "rate=20" in prompt(coder.asked[-1])


def test_a_file_that_the_user_protects_is_left_alone(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say(f"{BUG} Do not touch prices.py.", EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == PRICES


def test_another_prohibition_does_not_stop_the_job(tmp_path):
    coder = Coder(tmp_path, SHOP)
    coder.say(f"{BUG} The signature must not change.", EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == RIGHT


def test_the_owners_rules_hold_for_tandems_own_calls(tmp_path):
    coder = Coder(tmp_path, SHOP, rules={"a": {"deny": "command:pytest"}, "b": {"ask": "file:prices.py"}})
    coder.say(BUG, EXAMPLE, FIX)
    assert coder.text("shop/prices.py") == PRICES
    assert not any("pytest" in made.arguments for made in coder.calls)


def test_a_tiny_project_is_shown_whole_without_what_is_ignored_or_may_be_secret(tmp_path):
    files = {"src/größe 1.py": "SIZE = 1", "f.tsv": "1\tapple\n2\tpear", ".gitignore": "out/", "out/a.py": "k0"}
    files |= {".env": "k1", "secrets.py": "k2", "node_modules/a.js": "k3", "database.yml": "k4", "a.tfvars": "k5"}
    coder = Coder(tmp_path, files)
    coder.say("Add plum to the shopping list.")
    shown = coder.asked[-1].messages[-1].text
    assert all(text in shown for text in ("src/größe 1.py holds:\n```\nSIZE = 1\n```", "1\tapple", "database.yml"))
    assert not any(f"k{number}" in shown for number in range(6))


def test_where_the_model_works_by_itself_the_prompt_only_grows(tmp_path):
    coder = Coder(tmp_path, {"a.ini": "size = 1"})
    coder.say("Set the size in a.ini to 2.", [call("edit", path="a.ini", old="size = 1", new="size = 2")], "It is 2.")
    first, second = coder.asked
    assert (second.messages[:-2], coder.text("a.ini")) == (first.messages, "size = 2")


@pytest.mark.parametrize(
    ("words", "fields", "modes"),
    [
        ("Fix it. Do not run any commands.", {}, {}),
        (BUG, {"tool_choice": "required"}, {}),
        (BUG, {"response_schema": {"type": "object"}}, {}),
        (BUG, {}, {"small_jobs": "shadow"}),
    ],
)
def test_there_is_no_job_against_the_user_the_client_or_the_owner(words, fields, modes):
    asked, calls, _ = turn(chat(words, **fields), "Which one?", **modes)
    assert (len(asked), calls) == (1, [])


def test_a_long_file_or_log_that_the_model_reads_is_cut_to_what_matters():
    log = "\n".join(f"line {n} is fine" if n != 900 else "the tax service is down" for n in range(3_000))
    steps = [(call("read", path="a.py"), FILLER * 5 + PRICES), (call("bash", command="make"), log)]
    (asked,), _, _ = turn(chat("Why is with_tax down?", *steps), "Shall I?")
    code, output = (message.text for message in asked.messages[-3::2])
    assert ("price - price" in code, "step_0 1-2" in code, "sed -n" in code, len(code) < 3_000) == (True,) * 4
    assert ("tax service" in output, "line 2999" in output, len(output) < 3_000) == (True,) * 3


@pytest.mark.parametrize(
    ("words", "command", "is_asked"),
    [
        ("Make it run.", "python -m pip install taxlib", True),
        ("Make it run.", "sudo apt-get -y install gcc", True),
        ("Make it run.", "echo x >> ~/.bashrc", True),
        ("Install taxlib.", "pip install -U taxlib==2", False),
        ("Führe npm install aus.", "npm install", False),
        ("Install the dependencies.", "npm install", True),
        ("Add x to ~/.bashrc.", "echo x >> ~/.bashrc", False),
        ("Make it run.", "echo x > /tmp/x; pip list", False),
    ],
)
def test_installing_or_writing_outside_needs_the_users_word(words, command, is_asked):
    _, calls, said = turn(chat(words, (call("bash", command="ls"), "a.py")), [call("bash", command=command)])
    assert (not calls, command in said) == (is_asked, is_asked)


def test_an_answer_says_so_when_a_change_was_asked_for_and_none_was_made():
    request = chat("Set the size to 2.", (call("read", path="a.ini"), "size = 1"))
    assert "No file has been changed." in turn(request, "The size should be 2, like this.")[2]
    assert turn(request, "Which size do you mean?")[2] == "Which size do you mean?"


@pytest.mark.parametrize(
    ("words", "path", "new", "is_asked"),
    [
        ("Omar has handed his plot to Lena.", "plots.csv", "4,Lena", False),
        ("Omar has handed his plot to Lena.", "plots.csv", "4,Omar,left", True),
        ("Omar has handed his plot to Lena.", "plots.py", "4,Lena", True),
        ("Tidy up plots.csv.", "plots.csv", "4,Omar,left", False),
    ],
)
def test_the_models_own_edit_is_shown_unless_the_request_settles_it(words, path, new, is_asked):
    request = chat(words, (call("read", path=path), "4,Omar"), tools=TOOLS)
    _, calls, said = turn(request, [call("edit", path=path, old="4,Omar", new=new)])
    assert (not calls, f"+{new}" in said) == (is_asked, is_asked)


def test_a_new_function_is_exported_as_those_beside_it_are(tmp_path):
    coder = Coder(tmp_path, SHOP | {"shop/__init__.py": "from shop.prices import with_tax\n__all__ = ['with_tax']\n"})
    coder.say(
        "Add tax_on(price), which is with_tax less the price.", " tax_on(0) == 0", "def tax_on(price):\n  return 0"
    )
    assert coder.text("shop/__init__.py").endswith("from shop.prices import tax_on\n__all__ = ['tax_on', 'with_tax']\n")
