"""By which ways a package can get into a prompt, in words for its owner."""

from collections.abc import Iterator

from tandem.actors.chat.request import Json
from tandem.api.conductor.lean import Ration, is_as_shipped
from tandem.api.documents.texts import Text
from tandem.api.documents.whole import Documents


def _ways(name: str, text: Text, documents: Documents) -> Iterator[str]:
    package = text.package
    if package.moment:
        yield f"In any class, at the moment {package.moment}."
        return
    for class_name, turn_class in documents.router.classes.items():
        if name in turn_class.policy.core or (package.general and name in turn_class.packages):
            yield f"In every chat of the class {class_name}."
        elif name in turn_class.packages and (package.description or text.skill):
            yield f"In the class {class_name}, when its description fits the request."
    for profile_name, profile in documents.profiles.profiles.items():
        if profile.notes and name in profile.cards:
            yield f"As a card of the profile {profile_name}, in coding chats with tools."
    for client_name, client in documents.profiles.clients.items():
        if name == client.pitfalls:
            yield f"In coding chats from {client_name}."
    for other_name, other in documents.packages.packages.items():
        if name == other.fallback and other.enabled:
            yield f"In place of {other_name}, where a chat lacks the tools for that."
    if package.library:
        yield "When a search of the library finds it."


def _obstacle(name: str, text: Text, documents: Documents, ration: Ration) -> str:
    if not text.package.enabled:
        return "It is switched off."
    if not text.source.strip():
        return "It has no text, or its skill is not on disk."
    is_rationed = not text.package.library and is_as_shipped(name, text.package, text.skill)
    if is_rationed and (reason := ration.reason_against(name, text.package, text.source, 0)):
        return f"It is held back: {reason}."
    if any(_ways(name, text, documents)):
        return ""
    if any(name in turn_class.packages for turn_class in documents.router.classes.values()):
        return "It has no description for the router to pick it by."
    return "No class has it."


def reach(name: str, text: Text, documents: Documents, ration: Ration) -> Json:
    obstacle = _obstacle(name, text, documents, ration)
    return {"ways": [] if obstacle else list(_ways(name, text, documents)), "obstacle": obstacle}
