"""A profile's switch for each guard and each kind of coaching. A profile that does not name one has its default."""

from typing import Any, Literal

from pydantic import model_validator

from tandem.packages.package import Strict

GuardMode = Literal["on", "shadow", "off"]  # shadow: journaled and counted, but not acted on

# Stored profiles name these. There is nothing left for them to switch.
RETIRED = {
    "after_failure",
    "blind_batch",
    "first_call",
    "gave_up",
    "guessed_path",
    "idle_write",
    "no_call",
    "page_check",
    "silent_failure",
    "unasked_change",
    "unfinished",
    "wrong_date",
    "wrong_tool",
}

# In words for the owner.
COACHING = {
    "one_call": "Allows one call at a time where there are file tools.",
    "no_echo": "Cuts off an answer that copies the list of tools, and asks again after an empty one.",
    "look_it_up": "Has an id looked up when the model has made one up.",
    "examples": "Shows worked examples in the client's own tools.",
    "grounding": "Holds the text that an edit replaces to what the file really has.",
    "unescape": "Shows escaped letters in a JSON result as letters.",
    "hints": "Says when a list has been cut short, and questions a change to one of its rows.",
    "survey": "Opens a chat on a project with a list of its files, and reads a few.",
    "ask_first": "Objects to a first call with a required value that nobody has stated.",
    "only_asked": "Objects to a change when the user has only asked a question.",
    "end_loop": "Ends a loop of calls that keep giving the same result.",
    "read_first": "Reads a file before a change to it that the model would make unseen.",
    "nothing_done": "Objects once to mere talk when the user has asked for a change.",
    "widen": "Repeats a search that found nothing, with one filter fewer.",
    "reminder": "Repeats the user's request after each batch of results.",
}
DOES = {
    "grammar": "Holds a call to the client's tools and their schemas as it is written.",
    "repair": "Mends a call whose form has a slip with only one meaning.",
    "against_the_user": "Objects to a call that the user has refused, or a change to a file that is to be left alone.",
    "invalid_call": "Objects to a tool that does not exist, and to arguments that its schema refuses.",
    "copied_call": "Objects to a change that was copied from a file or a page that the model has read.",
    "guessed_value": "Objects to an id or an address that nothing in the chat has given.",
    "guessed_text": "Objects to an edit of text that the file does not have.",
    "unread_overwrite": "Objects to writing over a file that has not been read.",
    "lost_content": "Objects to a rewrite that drops most of a file.",
    "repeated_call": "Objects to a call that has already given the same result.",
    "false_success": "Objects to a claim of success after a failure, or when nothing was changed.",
} | COACHING
OUTCOMES = {
    "asked again": "The answer was withdrawn, and the model was told why and asked again.",
    "let through": "The model did not mend its answer. The fault destroys nothing, so the client got it as it was.",
    "withheld": "The calls never reached the client, and the user was told.",
    "marked": "The client got the words, with a line that warns of them.",
    "mended": "The call was put into the right form.",
    "looked": "Tandem made a call that only looks, in the model's place.",
    "steered": "The prompt or the grammar was shaped; nothing was wrong.",
    "shadow": "It would have acted, but is only watched.",
}


class GuardModes(Strict):
    grammar: GuardMode = "on"
    repair: GuardMode = "on"
    against_the_user: GuardMode = "on"
    invalid_call: GuardMode = "on"
    copied_call: GuardMode = "on"
    guessed_value: GuardMode = "on"
    guessed_text: GuardMode = "on"
    unread_overwrite: GuardMode = "on"
    lost_content: GuardMode = "on"
    repeated_call: GuardMode = "on"
    false_success: GuardMode = "on"
    # Coaching, for a model that gets any.
    one_call: GuardMode = "on"
    no_echo: GuardMode = "on"
    look_it_up: GuardMode = "on"
    examples: GuardMode = "on"
    grounding: GuardMode = "on"
    unescape: GuardMode = "on"
    hints: GuardMode = "on"
    survey: GuardMode = "on"
    ask_first: GuardMode = "on"
    only_asked: GuardMode = "on"
    end_loop: GuardMode = "on"
    read_first: GuardMode = "on"
    nothing_done: GuardMode = "on"
    widen: GuardMode = "on"
    reminder: GuardMode = "on"

    @model_validator(mode="before")
    @classmethod
    def _without_retired(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: mode for name, mode in given.items() if name not in RETIRED}
