"""The served model as the decider `self`: the probabilities of its first token."""

from tandem.actors.chat.request import ChatRequest
from tandem.actors.devices import use_all_cores
from tandem.actors.llm.cache.prefix_cache import PrefixCache
from tandem.actors.llm.cache.sequence import Entry, Sequence
from tandem.actors.llm.engine.model import Model
from tandem.actors.llm.runners.base import Span
from tandem.actors.llm.runners.kv_states import KvStates
from tandem.actors.messages.decider import Answer, Answers, Job, Question, as_string
from tandem.actors.quiz import as_chat, calibrated, first_words

_CHUNK_TOKENS = 96  # keeps the work between two pause points short
_KEPT_TOKENS = 1536


class FirstTokenDecider:
    """It has a small cache of its own, apart from the engine's, since its jobs run on other threads."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._cache = PrefixCache(model.runner)
        self._survives_a_cut_step = isinstance(model.runner, KvStates) and model.runner.can_rewind

    def decide(self, job: Job) -> Answers:
        use_all_cores()
        return tuple(tuple(self._ask(as_string(text), question) for question in job.questions) for text in job.texts)

    def _ask(self, text: str, question: Question) -> Answer:
        runner = self._model.runner
        template = self._model.template
        tokens = template.render(ChatRequest(as_chat(text, question), thinking=False)).tokens
        tokens += self._model.vocabulary.encode(template.dialect.before_answer)
        long_rope = len(tokens) > (self._model.long_rope_switch or len(tokens))
        known, read = self._cache.best(Sequence("", tokens, len(tokens), long_rope=long_rope))
        state = runner.copy_state(known.state, read) if known else runner.new_state()
        try:
            while read < len(tokens):
                chunk = tokens[read : read + _CHUNK_TOKENS]
                is_last = read + len(chunk) == len(tokens)
                logits = runner.run([Span(state, chunk, logit_rows=int(is_last), long_rope=long_rope, is_prompt=True)])
                read += len(chunk)
        finally:  # also of a job that ran out of time, so that the next gets further
            if self._survives_a_cut_step and read and not long_rope:
                self._cache.add(Entry(tokens[:read], state, read))
                self._cache.shrink_to(runner.state_bytes(_KEPT_TOKENS))
        wanted = [self._model.vocabulary.encode(word)[-1] for word in first_words(question)]
        return Answer(calibrated(logits[0, wanted].tolist(), question), len(tokens))
