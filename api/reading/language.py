"""The language of a user's words, so that Tandem's question and the model's answer can be in it too."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

_MAX_CHARS = 500
_MIN_PROBABILITY = 0.9  # a foreign name in a short English request gives up to 0.7


class Language(NamedTuple):
    answer_in_it: str  # for a model that has read English advice
    go_ahead: str  # the question that ends each of Tandem's own


ENGLISH = Language("", "Shall I go ahead?")
LANGUAGES = {
    "en": ENGLISH,
    "cs": Language("Odpověz česky.", "Mám to takto provést?"),
    "da": Language("Svar på dansk.", "Skal jeg udføre det sådan?"),
    "de": Language("Antworte auf Deutsch.", "Soll ich das so ausführen?"),
    "es": Language("Responde en español.", "¿Sigo adelante con esto?"),
    "fr": Language("Réponds en français.", "Dois-je procéder ainsi ?"),
    "it": Language("Rispondi in italiano.", "Devo procedere in questo modo?"),
    "ja": Language("日本語で答えてください。", "この内容で実行しますか\N{FULLWIDTH QUESTION MARK}"),
    "ko": Language("한국어로 답하세요.", "이대로 실행할까요?"),
    "nl": Language("Antwoord in het Nederlands.", "Zal ik dit zo uitvoeren?"),
    "pl": Language("Odpowiedz po polsku.", "Czy mam to tak wykonać?"),
    "pt": Language("Responda em português.", "Devo prosseguir assim?"),
    "ru": Language("Отвечай по-русски.", "Выполнить это действие?"),
    "sv": Language("Svara på svenska.", "Ska jag utföra det så?"),
    "tr": Language("Türkçe cevap ver.", "Bu şekilde devam edeyim mi?"),
    "uk": Language("Відповідай українською.", "Виконати цю дію?"),
    "zh": Language("请用中文回答。", "要照此执行吗\N{FULLWIDTH QUESTION MARK}"),
}


@cache
def _identifier() -> Any:
    """It takes 80 MB, so it is loaded at its first use."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=1_024)
def _language(text: str) -> Language:
    code, probability = _identifier().classify(text)
    return LANGUAGES.get(code, ENGLISH) if probability >= _MIN_PROBABILITY else ENGLISH


def language_of_words(text: str) -> Language:
    """English where it is not sure, or is none of those above."""
    return _language(text[:_MAX_CHARS])


def asks_to_go_ahead(text: str) -> bool:
    return text.rstrip().endswith(tuple(language.go_ahead for language in LANGUAGES.values()))
