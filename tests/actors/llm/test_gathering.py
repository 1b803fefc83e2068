"""Tokens that come fast go out in batches, but an answer's beginning and its end at once."""

from tandem.actors.chat.events import Delta, Finished
from tandem.actors.llm.engine import gathering


def test_only_the_middle_of_an_answer_waits(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(gathering.time, "monotonic", lambda: now[0])
    due = gathering.Gathering().due
    first, second, third, fourth = (("chat", [Delta(word)]) for word in "abcd")
    last = ("chat", [Finished("stop", None)])
    assert [due([first]), due([second])] == [[first], []]
    now[0] += 2 * gathering.GATHERING_S
    assert [due([third]), due([fourth]), due([last])] == [[second, third], [], [fourth, last]]
