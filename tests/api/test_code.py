"""Places, rewrites and edits of source code."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tandem.api.code.hunks import hunks_between
from tandem.api.code.places import places_in
from tandem.api.code.renaming import old_and_new, renamed
from tandem.api.code.rewriting import UnusableError, rewritten

CART = '''\
"""Carts."""

LIMIT = 3


class Cart:
    @property
    def size(self):
        """How many."""
        # Gifts count too.
        return len(self.items) + 1  # see above

    def label(self):
        return "cart"
'''


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        ("a.py", CART, ["LIMIT", "Cart.size", "Cart.label"]),
        ("a.js", "const a = () => 1\nexports.b = function () {}\nclass C {\n  d() {}\n}", ["a", "b", "C.d"]),
        ("a.ts", "import x from 'x'\nexport function a(b: number) {\n  return b\n}", ["a"]),
        ("a.go", "package a\n\nfunc (c C) B() int {\n\treturn 1\n}", ["B"]),
        ("a.rs", "const A: u8 = 1;\nimpl B {\n    fn c(&self) {}\n}", ["A", "c"]),
        ("a.c", "static int *a(int b)\n{\n  return 0;\n}", ["a"]),
        ("A.java", "class A {\n  int b() { return 1; }\n}", ["A.b"]),
    ],
)
def test_the_places_of_a_file(path, text, names):
    assert [place.full_name for place in places_in(path, text)] == names


@pytest.mark.parametrize(
    ("written", "old", "new"),
    [
        ("def size(self):\n    # Fixed\n    return len(self.items)", "items) + 1", "items)"),
        (
            "class Cart:\n    def size(self):\n        if self.gone:\n            return 0\n"
            "        return len(self.items) + 1",
            "        # Gifts",
            "        if self.gone:\n            return 0\n        # Gifts",
        ),
        ("def size(self, extra=0):\n    return len(self.items) + 1", "size(self)", "size(self, extra=0)"),
        (
            "def is_full(self):\n    return True\nprint(1)\nx = 2",
            "above\n",
            "above\n\n    def is_full(self):\n        return True\n",
        ),
    ],
)
def test_a_rewrite_changes_only_what_it_must(written, old, new):
    shown = places_in("a.py", CART)[1:]
    assert rewritten(f"```python\n{written}\n```", shown, {"a.py": CART}, {"is_full"}) == {
        "a.py": CART.replace(old, new)
    }


def test_a_module_of_the_standard_library_is_imported():
    answer = "```python\ndef label(self):\n    return re.escape('cart')\n```"
    assert rewritten(answer, places_in("a.py", CART), {"a.py": CART}, ())["a.py"].startswith(
        '"""Carts."""\nimport re\n'
    )


def test_a_method_of_javascript_is_rewritten_without_its_class():
    text = "class C {\n  d() {\n    return 1\n  }\n}"
    changed = rewritten("```js\nd() {\n  return 2\n}\n```", places_in("a.js", text), {"a.js": text}, ())
    assert changed == {"a.js": text.replace("1", "2")}


LINES = st.lists(st.sampled_from(["a", "b", "ab", "", "  a"]), max_size=12).map(
    lambda lines: "\n".join(["top", *lines, "end"])
)


@settings(derandomize=True, max_examples=300)
@given(LINES, LINES)
def test_hunks_apply_and_are_taken_back_exactly(before, after):
    hunks, text = hunks_between("a", before, after), before
    for wanted, steps in ((after, hunks), (before, [hunk.reverse for hunk in reversed(hunks)])):
        for hunk in steps:
            assert text.count(hunk.old) == 1
            text = text.replace(hunk.old, hunk.new)
        assert text == wanted


@pytest.mark.parametrize(
    ("words", "pair"),
    [
        ("Rename Cart.label to `title` in cart.py.", ("label", "title")),
        ("Rename label to title", ("label", "title")),
        ("把 LIMIT 改名为 MAX_ITEMS。", ("LIMIT", "MAX_ITEMS")),
        ("Rename size or label to a_b.", None),
    ],
)
def test_the_two_names_of_a_rename(words, pair):
    assert old_and_new(words, {"Cart", "label", "size", "LIMIT"}) == pair


def test_a_plain_word_is_renamed_only_where_it_is_code():
    assert renamed("a.py", "size(1)  # the size\n", "size", "count") == "count(1)  # the size\n"


@pytest.mark.parametrize(
    ("path", "text", "written"),
    [
        ("a.py", "@admin_only\n@cache\ndef a():\n    return 1", "@cache\ndef a():\n    return 2"),
        ("a.js", "export function a() {\n  return 1\n}", "function a() {\n  return 2\n}"),
        ("a.py", "税率 = 1", "税率 = 2"),
    ],
)
def test_what_the_model_leaves_off_a_heading_stays(path, text, written):
    assert rewritten(f"```\n{written}", places_in(path, text), {path: text}, ()) == {path: text.replace("1", "2")}


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("def a():\n    b = 1\n    return b", "def a():\n    b = 2\n    # ... as before"),
        ("def a():\n" + "    b()\n" * 9, "def a():\n    b(2)"),
        ('def a():\n\tb()\n\treturn """\n\t  x"""', 'def a():\n    b(2)\n    return """\n    x"""'),
    ],
)
def test_a_rewrite_that_loses_something_is_refused(text, written):
    with pytest.raises(UnusableError):
        rewritten(f"```\n{written}", places_in("a.py", text), {"a.py": text}, ())


@pytest.mark.parametrize(
    "top", ["\ufeff", "#!/bin/python\n'Doc.'\n", "from __future__ import a\nfrom __future__ import b\n"]
)
def test_an_import_goes_after_all_that_must_stand_first(top):
    text = f"{top}B = 1\ndef a():\n    return 1"
    changed = rewritten("```\ndef a():\n    return math.pi", places_in("a.py", text)[-1:], {"a.py": text}, ())
    assert changed["a.py"].startswith(f"{top}import math\nB")
