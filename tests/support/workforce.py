"""A workforce whose blocks misbehave in every way."""

from textwrap import dedent


def described(body="", **keys):
    return "\n".join(["---", "description: for people only", *(f"{k}: {v}" for k, v in keys.items()), "---", body])


def block_file(name, body="return 'ok'", parameters="", options="", prefix=""):
    return dedent(f'''
        import os, time
        from tandem.packages import Context, block

        @block(name="{name}"{options})
        {prefix}def run({parameters}):
            """Does {name}."""
            {body}
        ''')


_OWN = "teams/lab/workers/tester"
_BLOCKS = {
    "add": block_file("add", "return {'sum': a + b}", "a: int, b: int = 1"),
    "later": block_file("later", "return 'from a coroutine'", prefix="async "),
    "boom": block_file("boom", "raise ValueError('no luck')"),
    "hang": block_file("hang", "time.sleep(600)"),
    "die": block_file("die", "print('ran', file=open(path, 'a'), flush=True); os._exit(1)", "path: str"),
    "mark": block_file("mark", "print('ran', file=open(path, 'a'), flush=True); return 'marked'", "path: str"),
    "slow": block_file(
        "slow", "print('ran', file=open(path, 'a'), flush=True); time.sleep(1); return 'at last'", "path: str"
    ),
    "flood": block_file("flood", "return 'x' * 10**6"),
    "judge": block_file(
        "judge", "return c.ask('Which?', choices=['dog', 'car'], text='a puppy barks')['label']", "c: Context"
    ),
}
FILES = {
    "teams/lab/TEAM.md": "Team words.",
    f"{_OWN}/WORKER.md": described("Worker words.", delegates="[helper]"),
    f"{_OWN}/packages/kit/PACKAGE.md": described("Package words."),
    **{f"{_OWN}/packages/kit/blocks/{name}.py": text for name, text in _BLOCKS.items()},
    f"{_OWN}/skills/baking/SKILL.md": "---\ndescription: Baking bread, dough and sourdough\n---\nLet it rise twice.",
    "teams/lab/workers/helper/WORKER.md": described(
        "Helper words.", rules='[{deny: "effect:destroys"}]', effects="{pay: destroys}"
    ),
    "teams/lab/workers/varied/WORKER.md": described(flow="varied", capabilities="{more: [late]}"),
    "teams/lab/workers/varied/packages/kit/PACKAGE.md": described(),
    "teams/lab/workers/varied/packages/kit/blocks/add.py": _BLOCKS["add"],
    "kinds/varied.py": block_file("add") + "from tandem.packages import Kind, Preset\n"
    "kind = Kind(capabilities={'more': {'late': Preset(tools=lambda: [run])}})",
}
