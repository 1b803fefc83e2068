"""The texts that an engine would read as control tokens. Most engines show no vocabulary, so the template tells."""

import re

from tandem.actors.chat.templates.traits import TemplateTraits, around_a_result
from tandem.api.reasoners.steering.engine import PLAIN_CHAT, Description

_IN_BRACKETS = r"\[/?[A-Z_]{2,30}\]"
_BARRED = "<[|\N{FULLWIDTH VERTICAL LINE}][^\\s<>]{1,40}>|<\\w{1,40}\\|>"  # the forms of most control tokens
MARKER = re.compile(rf"<[^\s<>]{{1,40}}>|{_IN_BRACKETS}")


def control_pattern(
    description: Description, traits: TemplateTraits, dialects_markers: tuple[str, ...]
) -> re.Pattern[str]:
    """A template's other tags, such as `<name>` in a list of tools, are plain text that files have too."""
    source = description.template
    after_call, after_result = (set(MARKER.findall(text)) for text in around_a_result(traits.render))
    framing = {*MARKER.findall(traits.render.tried(PLAIN_CHAT) + traits.image_placeholder), *after_result - after_call}
    texts = {
        *description.control_texts,
        *source.special_tokens.values(),
        *framing.difference(dialects_markers),
        *re.findall(_IN_BRACKETS, "\n".join([source.text, source.text_for_tools, *dialects_markers])),
    }
    others = (re.escape(text) for text in sorted(texts) if text and not re.fullmatch(_BARRED, text))
    return re.compile("|".join([_BARRED, *others]))
