"""llguidance's matcher, with its failures as errors."""

from llguidance import LLMatcher, LLTokenizer

from tandem.actors.errors import FailedError


def _reason(matcher: LLMatcher) -> str:
    return matcher.get_error().splitlines()[0][:300]


def new_matcher(tokenizer: LLTokenizer, lark: str) -> LLMatcher:
    """Raises ValueError, with the reason, for a grammar that cannot be built."""
    matcher = LLMatcher(tokenizer, lark, log_level=0)
    if matcher.is_error():
        raise ValueError(_reason(matcher))
    return matcher


def check_matcher(matcher: LLMatcher) -> None:
    if matcher.is_error():
        raise FailedError(f"The schema could not be enforced to the end ({_reason(matcher)}). Simplify it.")
