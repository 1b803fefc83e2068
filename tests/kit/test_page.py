import ast
import contextlib
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.kit.bundle import check_script, python_file
from tandem.kit.exits import CannotRunError
from tandem.kit.steps import parse_step
from tandem.ops.launch import free_port
from tests.support.marks import mostly_long
from tests.support.server import eventually, write_files

GL = "<canvas></canvas><script>const gl = document.querySelector('canvas').getContext('webgl');"
GL += "gl.clearColor(0, 0, 1, 1); gl.clear(16384);"
# name: (the page, its steps, what the report must say)
FAULTY = {
    "throw": ("<h1>Hi</h1>\n<script>nope()</script>", [], "nope is not defined (index.html:2)"),
    "syntax": ("Hi\n\n<script>let = = 1</script>", [], "(index.html:3)"),
    "rejection": (
        "Hi<script>Promise.reject(new Error('late'))</script>",
        [],
        "(in promise) Error: late (index.html:1)",
    ),
    "console": ("Hi<script>console.error('bad', 7)</script>", [], "console.error: bad 7 (index.html:1)"),
    "timer": ("Hi<script>setTimeout(() => null.x, 50)</script>", [], "TypeError"),
    "script": ("Hi\n<script src=gone.js></script>", [], "failed to load gone.js: HTTP 404 (index.html:2)"),
    "image": ("Hi<img src=gone.png>", [], "gone.png"),
    "style": ("<link rel=stylesheet href=gone.css>Hi", [], "gone.css"),
    "fetch": ("Hi<script>fetch('data.json')</script>", [], "data.json"),
    "export": ("Hi<script type=module>import {two} from './one.js'</script>", [], "two"),
    "bare import": ("Hi<script type=module>import 'three'</script>", [], "three"),
    "handler": ("<button onclick='save()'>Save</button>", ["click:text=Save"], "save is not defined"),
    "dead button": (
        "<button>Add</button><p>0",
        ["click:button", "expect:document.querySelector('p').innerText == 1"],
        "it is false",
    ),
    "wrong selector": (
        "<button id=go>Start</button><input name=q>",
        ["click:#start"],
        'The controls are: #go \\"Start\\", input[name=q]',
    ),
    "covered": ("<button>Go</button><div id=veil style='position:fixed;inset:0'></div>", ["click:button"], "veil"),
    "disabled": ("<button disabled>Go</button>", ["click:button"], "not enabled"),
    "hidden": ("Hi<button hidden>Go</button>", ["click:button"], "is hidden"),
    "overflow": ("<main><div id=wide style='width:900px'>Hi</div></main>", [], "div#wide"),
    "blank": ("<div id=app></div>", [], "the page is blank"),
    "blank canvas": ("<canvas id=c></canvas>", [], "canvas#c is blank"),
    "blank webgl": (f"{GL}</script>", [], "is blank"),
    "frame": ("Hi<iframe srcdoc='<script>nope()</script>' sandbox=allow-scripts></iframe>", [], "nope is not defined"),
    "new tab": ("<a href=broken.html target=_blank>Open</a>", ["click:text=Open"], "nope is not defined"),
    "worker": ("Hi<script>new Worker('gone.js')</script>", [], "gone.js"),
    "worker throws": ("Hi<script>new Worker('broken.js')</script>", [], "nope is not defined"),
    "read-only": ("<input readonly>", ["type:input=a"], "not editable"),
    "loop at load": ("Hi<script>for (;;);</script>", [], "looping for ever"),
    "loop on click": ("<button onclick='for (;;);'>Go</button>", ["click:button"], "looping for ever"),
}
SOUND = {
    "module": (
        "<script type=module>import {one} from './one.js'; document.body.append(one)</script>",
        ["expect:document.body.innerText == 1"],
    ),
    "form": ("<input name=q>", ["type:input[name=q]=a=b", "expect:document.querySelector('input').value == 'a=b'"]),
    "labels": (
        "<label>Username <input id=u></label><label>Name: <input id=n></label>",
        ["type:text=Name=abc", "expect:n.value == 'abc' && !u.value", "expect:await Promise.resolve(1)"],
    ),
    "in a frame": (
        "<iframe srcdoc='<button onclick=parent.hit=1>Go</button>'></iframe>",
        ["click:text=Go", "expect:const got = await hit; return got == 1"],
    ),
    "bundled": ("Hi<script src=node_modules/.vite/dep.js></script>", ["expect:dep"]),
    "trusted": ("<h1>Go</h1><button onclick='real = event.isTrusted'>Go</button>", ["click:text=Go", "expect:real"]),
    "keys": (
        "Hi<script>onkeydown = e => t = e.timeStamp; onkeyup = e => held = e.timeStamp - t</script>",
        ["key:left*200", "expect:held > 150"],
    ),
    "dialogs": ("<button onclick='sure = confirm(1); alert(2)'>Go</button>", ["click:button", "expect:sure"]),
    "canvas": (
        "<canvas></canvas><script>document.querySelector('canvas').getContext('2d').fillRect(5, 5, 9, 9)</script>",
        [],
    ),
    "webgl": (
        f"{GL} gl.enable(3089); gl.scissor(0, 0, 50, 50); gl.clearColor(1, 0, 0, 1); gl.clear(16384)</script>",
        [],
    ),
    "scroller": ("<div style='overflow-x:auto'><div style='width:2000px'>Wide</div></div>", ["shot:first"]),
    "warning": (
        "<link rel=icon href=favicon.ico>Hi<script>console.warn('hm'); Promise.reject(1).catch(() => {})</script>",
        [],
    ),
    "late": (
        "<script>setTimeout(() => document.body.innerHTML = '<select><option>A<option>B</select>', 400)</script>",
        ["type:select=B", "read:NaN"],
    ),
}
BESIDE = {
    "one.js": "export const one = 1",
    "broken.html": "<script>nope()</script>",
    "broken.js": "nope()",
    ".hidden/own.js": "own = 1",
    "node_modules/.vite/dep.js": "dep = 1",
}


def check(kit, tmp_path, page, steps, *flags):
    write_files(tmp_path / "site", BESIDE | {"index.html": f"<!doctype html>{page}"})
    return kit("page", "site", "--json", *(f"--step={step}" for step in steps), *flags)


@pytest.mark.parametrize("name", mostly_long(FAULTY, quick=("throw", "frame", "worker", "loop on click")))
def test_a_planted_fault_is_caught(kit, tmp_path, name):
    page, steps, said = FAULTY[name]
    done = check(kit, tmp_path, page, steps, "--no-laya", f"--timeout={12 if 'loop' in name else 60}")
    assert said in json.dumps(
        [done.report[key] for key in ("errors", "warnings", "widths")] + [s["error"] for s in done.report["steps"]]
    )
    assert done.returncode == (0 if "blank" in name or name == "overflow" else 1)
    assert len(done.report["errors"]) <= 1


# name: (the page, what --controls must say of it)
CONTROLS = {
    "no script": ("<button id=go>Add</button>", "#go does nothing"),
    "no function": ("<button onclick='add()'>Add</button>", "calls add(), which is not defined"),
    "reload": ("<form><button id=go>Add</button></form><script>go.onclick = () => 1</script>", "reloads the page"),
    "constant": ("<button onclick='add()'>Add</button><script>const add = () => 1</script>", None),
    "own method": ("<button onclick='remove()'>Hide</button>", None),
    "sent form": ("<form action=/save><button>Save</button></form>", None),
    "held form": ("<form onsubmit='return false'><button>Add</button></form>", None),
    "popover": ("<button popovertarget=tip>Tip</button><p id=tip popover>Hi", None),
}


@pytest.mark.parametrize("name", mostly_long(CONTROLS, quick=("no script", "constant")))
def test_only_a_control_that_cannot_work_fails(kit, tmp_path, name):
    page, said = CONTROLS[name]
    errors = check(kit, tmp_path, page, [], "--no-laya", "--controls", "--widths=1280").report["errors"]
    assert [said in error for error in errors] == ([True] if said else [])


def test_a_check_that_cannot_run_does_not_blame_the_page(kit, tmp_path):
    refused = kit("page", write_files(tmp_path, BESIDE | {"index.html": "Hi<script src=.hidden/own.js></script>"}))
    assert (refused.returncode, "serves no hidden file" in refused.stderr) == (2, True)
    late = check(kit, tmp_path, "Hi", ["read:new Promise(r => setTimeout(r, 8000))"], "--no-laya", "--timeout=4")
    assert (late.returncode, "your code is not the cause" in late.stderr) == (2, True)


@pytest.mark.long
def test_sound_pages_pass_on_a_loaded_machine(kit, tmp_path):
    spin = [sys.executable, "-c", "import time\nuntil = time.time() + 300\nwhile time.time() < until: pass"]
    load = [subprocess.Popen(spin, start_new_session=True) for _ in range(3 * os.cpu_count())]
    try:
        for name in ("form", "webgl", "trusted"):
            assert check(kit, tmp_path, *SOUND[name], "--no-laya").report["ok"]
    finally:
        for process in load:
            process.kill()
            process.wait()


@pytest.mark.parametrize("name", mostly_long(SOUND, quick=("form", "labels")))
def test_a_sound_page_passes(kit, tmp_path, name):
    report = check(kit, tmp_path, *SOUND[name], "--no-laya").report
    assert report["ok"], report
    assert not [warning for warning in report["warnings"] if "blank" in warning]
    assert [(at["width"], at["overflow_x"], (tmp_path / at["shot"]).stat().st_size > 0) for at in report["widths"]] == [
        (1280, False, True),
        (390, False, True),
    ]


def test_only_a_failed_expect_lets_later_steps_run_and_a_verdict_is_a_hint(kit, tmp_path, proxy):
    report = check(
        kit, tmp_path, "Hi", ["expect:false", "read:[1, 2]", "read:nope", "read:3"], "--url", proxy.url
    ).report
    assert [(step["ok"], step["value"]) for step in report["steps"]] == [
        (False, None),
        (True, [1, 2]),
        (False, None),
        (False, None),
    ]
    assert report["laya"]["model"] == "minilm"
    away = check(kit, tmp_path, "Hi", [], "--url", f"http://127.0.0.1:{free_port()}")
    assert (away.returncode, away.report["laya"], "no verdict" in away.report["warnings"][0]) == (0, None, True)


def test_a_dead_url_ends_in_a_report(kit):
    done = kit("page", f"http://127.0.0.1:{free_port()}/", "--no-laya")
    assert (done.returncode, "CONNECTION_REFUSED" in done.stdout) == (1, True)


def test_what_cannot_run_exits_2_with_one_line_and_tandems_interpreter_is_borrowed(kit, tmp_path):
    (tmp_path / "index.html").write_text("Hi")
    runs = [
        kit("page", "gone.html"),
        kit("page", ".", "--step=jump"),
        kit("page", ".", TANDEM_CHROME="none"),
        kit("page", ".", bare=True, PATH=""),
    ]
    assert [(done.returncode, done.stderr.count("\n")) for done in runs] == [(2, 1)] * 4
    assert (
        kit("page", ".", "--no-laya", bare=True, PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}").returncode
        == 0
    )


def test_chrome_has_the_keyring_flags_and_is_gone_after_sigkill(kit, tmp_path):
    (tmp_path / "index.html").write_text("<script>for (;;);</script>")
    with subprocess.Popen([sys.executable, "laya_drive.py", "page", "."], cwd=tmp_path) as driver:

        def command_lines():
            with contextlib.suppress(psutil.Error):
                return " ".join(
                    word for child in psutil.Process(driver.pid).children(recursive=True) for word in child.cmdline()
                )
            return ""

        eventually(
            lambda: all(
                flag in command_lines() for flag in ("--type=renderer", "--password-store=basic", "--use-mock-keychain")
            )
        )
        children = psutil.Process(driver.pid).children(recursive=True)
        driver.kill()
    _, alive = psutil.wait_procs(children, 15)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


@given(st.sampled_from(["click:", "type:", "key:", "wait:", "shot:", ""]), st.text("ab=[]'\"*9/.", max_size=12))
def test_a_step_is_read_or_refused(verb, rest):
    with contextlib.suppress(CannotRunError):
        step = parse_step(verb + rest)
        assert step.verb != "type" or f"{step.target}={step.text}" == rest
        assert step.verb != "shot" or "/" not in step.target


def test_the_joined_file_defines_each_name_once_and_parses_as_python_3_9():
    tree = ast.parse(python_file(), feature_version=(3, 9))
    targets = [target for node in tree.body if isinstance(node, ast.Assign) for target in node.targets]
    names = [name.id for target in targets for name in ast.walk(target) if isinstance(name, ast.Name)]
    counts = Counter(names + [node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)])
    assert [name for name, count in counts.items() if count > 1] == []


def test_a_page_in_a_subfolder_finds_the_projects_files(kit, tmp_path):
    write_files(tmp_path, {"pages/about.html": "Hi<script src=../app.js></script>", "app.js": "loaded = true"})
    assert kit("page", "pages/about.html", "--no-laya", "--step=expect:loaded").returncode == 0


def test_the_one_short_command(tmp_path):
    (tmp_path / "my page.html").write_text("<script>missing()</script>")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    done = subprocess.run(["sh", "-s", "my page.html"], input=check_script(), **options)
    assert (done.returncode, "missing is not defined" in done.stdout) == (1, True)
