"""The reasoner for a server that was given no --model."""

import logging

from tandem.actors.errors import StartupError
from tandem.actors.hub import is_on_disk, model_folder
from tandem.actors.llama_cpp.program import find_program
from tandem.actors.settings import Engine, Settings
from tandem.actors.store.schema import DATABASE
from tandem.ops.driver.engine_choice import chosen_engine
from tandem.ops.driver.fitting_models import CPU_MODEL, Choice, cpu_choices, gpu_choice, has_an_apple_gpu
from tandem.ops.driver.inspection import fetch_model
from tandem.ops.driver.kept_default import FILE, KeptDefault, keep_default, kept_default
from tandem.ops.driver.proof import prove

log = logging.getLogger(__name__)


def expected_default(settings: Settings) -> Choice:
    """The first that is tried. Nothing is downloaded or run."""
    return _kept_choice(settings) or gpu_choice(settings) or _cpu_choices(settings)[0]


def _kept_choice(settings: Settings) -> Choice | None:
    kept = kept_default(settings.home)
    return Choice(kept.model, f"it is this home's default, as its {FILE} says") if kept else None


def _cpu_choices(settings: Settings) -> list[Choice]:
    choices = cpu_choices(settings)
    if (settings.home / DATABASE).exists() and not kept_default(settings.home):  # it may be older than that file
        used = [one.name for one in choices if one.name != CPU_MODEL and is_on_disk(one.name)]
        return [*(Choice(name, "this home has been using it") for name in used[:1]), *choices]
    return choices


def with_default_model(settings: Settings) -> Settings:
    """Logs which it is and why, after a line for each that has given way."""
    if chosen := _kept(settings):
        return chosen
    if choice := gpu_choice(settings):
        try:
            fetch_model(choice.name, settings.model_copy(update={"device": "cuda"}))
            return _announced(choice, settings)
        except StartupError as error:
            log.warning("Going on without %s: %s", choice.name, error.message)
        if settings.device == "auto":  # a card that could not take its own choice is not given the CPU's
            settings = settings.model_copy(update={"device": "cpu"})
            return _for_a_cpu(settings, keeps=False)
    return _for_a_cpu(settings, keeps=True)


def _kept(settings: Settings) -> Settings | None:
    kept, choice = kept_default(settings.home), _kept_choice(settings)
    if kept is None or choice is None:
        return None
    if kept.is_proven:  # another model would surprise its owner more than an error
        try:
            fetch_model(kept.model, settings)
        except StartupError as error:
            raise StartupError(f"{error.message} To change the default, delete {settings.home / FILE}.") from None
        return _announced(choice, _on_engine(kept.engine, kept.model, settings))
    try:
        return _taken(choice, settings, needs_proof=True, keeps=True)
    except StartupError as error:
        log.warning("Going on without %s: %s", kept.model, error.message)
        return None


def _for_a_cpu(settings: Settings, *, keeps: bool) -> Settings:
    """The smallest is downloaded only for want of memory, and not because a larger one could not be."""
    *larger, last = _cpu_choices(settings)
    if larger and larger[-1].name != CPU_MODEL and not is_on_disk(last.name):
        last = larger.pop()
    for choice in larger:
        try:
            return _taken(choice, settings, needs_proof=choice.name == CPU_MODEL, keeps=keeps)
        except StartupError as error:
            log.warning("Going on without %s: %s", choice.name, error.message)
    return _taken(last, settings, needs_proof=False, keeps=keeps)


def _taken(choice: Choice, settings: Settings, *, needs_proof: bool, keeps: bool) -> Settings:
    fetch_model(choice.name, settings)
    engine = _proven_engine(choice.name, settings) if needs_proof else "auto"
    if keeps:
        keep_default(settings.home, KeptDefault(model=choice.name, engine=engine))
    return _announced(choice, _on_engine(engine, choice.name, settings))


def _proven_engine(name: str, settings: Settings) -> Engine:
    log.info("Checking that %s works on this machine (once)", name)
    first = chosen_engine(_on_engine("auto", name, settings))
    try:
        prove(_on_engine(first, name, settings))
        return first
    except StartupError as error:
        is_one_process = settings.replicas == 1 and not settings.ray_address
        if not (settings.engine == "auto" and first == "tandem" and is_one_process and find_program(settings)):
            raise
        log.warning("Trying %s on llama.cpp, since it fails on Tandem's own engine: %s", name, error.message)
    prove(_on_engine("llama.cpp", name, settings))
    return "llama.cpp"


def _on_engine(engine: Engine, name: str, settings: Settings) -> Settings:
    """A flag wins. On a Mac's GPU, Tandem's own engine would widen a GGUF file to four times its size."""
    engine = engine if settings.engine == "auto" else settings.engine
    is_own = engine == "tandem" or (engine == "auto" and not find_program(settings))
    on_cpu = is_own and settings.device == "auto" and has_an_apple_gpu(settings) and model_folder(name).is_file()
    return settings.model_copy(update={"model": name, "engine": engine, "device": "cpu" if on_cpu else settings.device})


def _announced(choice: Choice, settings: Settings) -> Settings:
    log.info("The model is %s: %s", choice.name, choice.reason)
    return settings.model_copy(update={"model": choice.name})
