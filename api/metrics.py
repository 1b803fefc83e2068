"""Every Prometheus series. Labels come from documents and settings, never from requests, so they are bounded."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180)


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = registry = CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"tandem_{name}", meaning, labels, registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(f"tandem_{name}", meaning, labels, registry=registry)

        def seconds(name: str, meaning: str, *labels: str) -> Histogram:
            return Histogram(f"tandem_{name}_seconds", meaning, labels, registry=registry, buckets=_SECONDS)

        self.responses = counter("http_responses", "HTTP responses", "route", "status")
        self.completions = counter("completions", "Completions, by how they ended", "outcome")
        self.tokens = counter("tokens", "Tokens; `cached` is a part of `prompt`", "kind")
        self.first_token = seconds("first_token", "From a planned request to its first token")
        self.between_tokens = seconds("between_tokens", "A completion's mean time from one token to the next")
        self.planning = seconds("planning", "The conductor's time on a turn", "turn")
        self.turns = counter("turns", "Planned turns", "profile", "class")
        self.packages = counter(
            "packages", "Packages put into notes; skills that no document names are `skill`", "package"
        )
        self.guards = counter("guards", "What the guards did", "guard", "outcome")
        self.library_calls = counter("library_calls", "Calls of the library's routes", "call")
        self.window_wait = seconds("window_wait", "A question's wait for its first slice", "window")
        self.window_drops = counter("window_drops", "Questions dropped unanswered", "window", "reason")
        self.decider = seconds("decider", "From a question to its answer", "role", "model")
        self.block_calls = counter("block_calls", "Calls of workers' tools", "outcome")
        self.block = seconds("block", "The time that a worker's tool takes")
        self.queue = gauge("queue_requests", "Requests in an engine", "actor", "state")
        self.cache = gauge("cache_bytes", "An engine's KV cache", "actor", "kind")
        self.memory = gauge("memory_bytes", "A model's claim, and what it measures", "actor", "kind")
        self.actor_up = gauge(
            "actor_up", "1 while an actor is ready and sound; one that is unloaded on purpose is not listed", "actor"
        )
        self.restarts = counter("actor_restarts", "Restarts after a death or a hang", "kind")
        self.hangs = counter("actor_hangs", "Actors ended because they made no progress", "kind")
        self.fallbacks = counter("fallbacks", "Turns that were planned without a part, which was away or late", "part")
        for part in ("router", "library", "store"):
            self.fallbacks.labels(part)
        for window in ("idle", "in_decode", "any"):  # a rate needs to have seen the zero
            for reason in ("deadline", "left"):
                self.window_drops.labels(window, reason)
        for outcome in ("ok", "error"):
            self.block_calls.labels(outcome)
