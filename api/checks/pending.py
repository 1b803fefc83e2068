"""What a chat's messages do not show: the calls that its user was asked about, and the looks that Tandem chose."""

from dataclasses import dataclass, field

from cachetools import TTLCache

from tandem.api.checks.check import Calls
from tandem.api.reading.consent import agrees
from tandem.api.reading.ledger import Ledger

MAX_PENDING_CHARS = 2**24  # after a restart, or past these limits, the model writes its calls again
KEPT_S = 24 * 3600

Kept = TTLCache[int, Calls]


def new_store() -> Kept:
    return TTLCache(
        MAX_PENDING_CHARS,
        KEPT_S,
        getsizeof=lambda calls: min(MAX_PENDING_CHARS, 1_000 + sum(len(call.arguments) for call in calls)),
    )


@dataclass(frozen=True, slots=True)
class Pending:
    kept: Kept = field(default_factory=new_store)
    caller: str = ""

    def _key(self, ledger: Ledger, question: str) -> int:
        """A question names a row and not its id, so the results that it rests on belong to it."""
        request = ledger.request.messages[ledger.asked_at].text
        return hash((self.caller, request, question.strip(), *(step.message.text for step in ledger.steps)))

    def keep(self, ledger: Ledger, question: str, calls: Calls) -> None:
        self.kept[self._key(ledger, question)] = calls

    def _key_of_the_request(self, ledger: Ledger) -> int:
        return hash((self.caller, *(message.text for message in ledger.request.messages[: ledger.asked_at + 1])))

    def begin(self, ledger: Ledger) -> None:
        """A request that is made again is not led by what its last run has left."""
        if not ledger.steps and self.kept:
            self.kept.pop(self._key_of_the_request(ledger), None)

    def keep_as_led(self, ledger: Ledger, put_off: Calls = ()) -> None:
        """`put_off` are the model's changes that wait for Tandem's look."""
        key = self._key_of_the_request(ledger)
        self.kept[key] = put_off or self.kept.get(key, ())

    def put_off(self, ledger: Ledger) -> Calls:
        return self.kept.get(self._key_of_the_request(ledger), ()) if ledger.steps else ()

    def was_led(self, ledger: Ledger) -> bool:
        """In an earlier turn of this request."""
        return bool(ledger.steps) and self._key_of_the_request(ledger) in self.kept

    async def agreed_to(self, ledger: Ledger) -> Calls:
        if not ledger.answers or (ledger.past and ledger.past[-1].place > ledger.spoken_at):
            return ()
        _, told, answer = ledger.answers[0]
        starts = [
            0,
            *(place + 2 for place in range(len(told)) if told.startswith("\n\n", place)),
        ]  # words may precede it
        calls = next(filter(None, (self.kept.get(self._key(ledger, told[start:])) for start in starts[-256:])), ())
        is_agreed = bool(calls) and await ledger.settled(lambda: agrees(ledger.meanings, answer))
        return calls if is_agreed else ()
