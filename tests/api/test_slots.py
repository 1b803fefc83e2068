"""Which of llama-server's slots a prompt goes to."""

from dataclasses import replace

from tandem.api.reasoners.slots import Slots
from tests.support.guards import chat


async def test_a_chat_comes_back_to_its_slot_and_no_other_caller_is_sent_there_for_its_cache():
    slots = Slots(3)

    async def number(caller, *words):
        async with slots.taken(replace(chat(*words), caller=caller)) as slot:
            slot.caller = caller
            return slot.number

    first, same_words, title = (
        await number("ann", "A secret."),
        await number("bo", "A secret."),
        await number("ann", "Title?"),
    )
    assert len({first, same_words, title}) == 3
    assert await number("ann", "A secret.", "And more.") == first
