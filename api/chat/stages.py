"""The stages of every chat, in order. A request goes down the list, and its events come back up."""

from tandem.api.chat.cache_counts import OwnCacheCounts
from tandem.api.chat.foreign_markup import defuse_markup
from tandem.api.chat.markup import hide_markup
from tandem.api.chat.memories import TakeMemories
from tandem.api.chat.narrator import Narrate
from tandem.api.chat.notes import add_notes
from tandem.api.chat.openings import BindOpening
from tandem.api.chat.planning import PlanTurn
from tandem.api.chat.recording import RecordTurn
from tandem.api.chat.stage import Stage, except_for_workers
from tandem.api.chat.tracing import trace_attempt
from tandem.api.chat.traffic import Traffic
from tandem.api.conductor.conductor import Conductor
from tandem.api.documents.live import LiveDocuments
from tandem.api.journal import Journal
from tandem.api.memory.extractor import MemoryExtractor
from tandem.api.metrics import Metrics
from tandem.api.reasoners.reasoner import Reasoners


def chat_stages(
    *,
    traffic: Traffic,
    documents: LiveDocuments,
    conductor: Conductor,
    reasoners: Reasoners,
    extractor: MemoryExtractor,
    journal: Journal,
    metrics: Metrics,
    trace: Stage,
    fit_client: Stage,
    run_worker: Stage,
    check: Stage,
) -> list[Stage]:
    return [
        traffic.count,
        Narrate(documents),
        RecordTurn(conductor, journal, metrics),
        trace,
        except_for_workers(PlanTurn(conductor, reasoners)),
        BindOpening(conductor),
        except_for_workers(TakeMemories(extractor)),
        add_notes,
        except_for_workers(fit_client),
        run_worker,
        # A stage from here on sees each call of the model: a worker's steps and its delegates' too.
        check,
        hide_markup,
        defuse_markup,
        OwnCacheCounts(),
        trace_attempt,
    ]
