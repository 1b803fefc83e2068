"""The served model as the decider `self`: the probabilities of its first token, with a cache of the job's own."""

from tandem.actors.chat import ChatRequest
from tandem.actors.devices import use_all_cores
from tandem.actors.llm.model import Model
from tandem.actors.llm.runner import Span
from tandem.actors.messages.decider import Answer, Answers, Job, Question, as_string
from tandem.actors.quiz import as_chat, calibrated, first_words

_CHUNK_TOKENS = 96  # keeps the work between two pause points short


class FirstTokenDecider:
    def __init__(self, model: Model) -> None:
        self._model = model

    def decide(self, job: Job) -> Answers:
        use_all_cores()
        return tuple(tuple(self._ask(as_string(text), question) for question in job.questions) for text in job.texts)

    def _ask(self, text: str, question: Question) -> Answer:
        runner = self._model.runner
        tokens = self._model.template.render(ChatRequest(as_chat(text, question), thinking=False)).tokens
        state = runner.new_state()
        for start in range(0, len(tokens), _CHUNK_TOKENS):
            end = start + _CHUNK_TOKENS
            logits = runner.run([Span(state, tokens[start:end], int(end >= len(tokens)))])
        wanted = [self._model.vocabulary.encode(word)[-1] for word in first_words(question)]
        return Answer(calibrated(logits[0, wanted].tolist(), question), len(tokens))
