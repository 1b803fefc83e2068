from tests.support.server import unique, write_files


def test_a_text_reaches_the_prompt_in_one_step_and_can_be_removed(proxy, tmp_path):
    path = write_files(tmp_path, {"House style.md": "Spell it “colour”.\r\n".encode("utf-16")}) / "House style.md"
    assert "no class 'prose'" in proxy.command("packages", "add", path, "--class", "prose").stderr
    assert proxy.command("packages", "add", path, "--class", "writing").returncode == 0
    assert "Spell it “colour”." in proxy.explain(unique("Write a poem about rain."))["note"]
    assert "House-style" in proxy.command("packages", "list").stdout
    assert proxy.command("packages", "show", "House-style").stdout == "Spell it “colour”.\n"

    assert "--replace" in proxy.command("packages", "add", path, "--name", "writing").stderr
    assert proxy.command("packages", "rm", "House-style").returncode == 0
    assert "colour”" not in proxy.explain(unique("Write a poem about rain."))["note"]
