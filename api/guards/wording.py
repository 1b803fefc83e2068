"""What English words say about a task: the user's, and the model's. Words in other languages match nothing."""

import re

_READ_CHARS = 4_000  # from each end of a text


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


def readable(text: str) -> str:
    if len(text) > 2 * _READ_CHARS:
        text = f"{text[:_READ_CHARS]}\n{text[-_READ_CHARS:]}"
    return text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


_ALTER = "fix|change|update|edit|modify|set|bump|raise|lower|increase|decrease|correct|repair|refactor|turn|switch"
_EXTEND = "add|append|insert|prepend|extend"
_DISCARD = "remove|delete|drop|clear|empty|strip|replace|rewrite|overwrite|reset"
_MAKE = "create|write|make|save|generate|build|implement|put|store|copy|move|rename|convert|sort|merge|combine"
_DEAL = "send|e-?mail|cancel|refund|book|schedule|reschedule|order|close|assign|mark|ship|issue|pay|post|notify|commit"
_CHANGE = f"{_ALTER}|{_EXTEND}|{_DISCARD}|{_MAKE}|{_DEAL}|install"
_LOOK = "run|execute|read|open|list|find|search|look|check|count|get|fetch|retrieve|inspect|test|verify|locate"
_CLAUSE = (
    r"(?:^|[.!?:;,] +|\b(?:and|then|please|now|also|just|(?:can|could|would|will) you|(?:need|want|like) you to) )"
)

# The user's words.
ASKS_TO_CHANGE = _pattern(rf"{_CLAUSE}(?:{_CHANGE})\b|\b(?:should (?:be|say)|needs? to (?:be|say))\b")
_NO_VERB = (
    "is|was|are|were|do|did|had|have|can|could|will|would|should|got|i|we|you|and|but|or|so|if|when|where|what|how|why"
    "|in|on|at|to|of|for|from|with|by|about|after|before|since|not|all|both|then|now|here|there|keep|leave|let|see"
)
_TELL = "tell|show|explain|describe|summari[sz]e|review|compare|analy[sz]e|examine|outline|print|name"
# People order changes with any verb ("tick that off"), so this goes by the shape of the clause. It is less sure.
GIVES_AN_ORDER = _pattern(
    rf"(?:{_CLAUSE}|\bso )(?!(?:{_NO_VERB}|{_TELL}|{_LOOK})\b)[a-z]+(?<!ed)(?<!ing)(?<!ly)(?<!s) "
    r"(?:it|them|him|her|that|this|these|those|the|its|their|my|our|up|out|off|[\w/-]+\.\w+)\b"
)
ASKS_TO_LOOK = _pattern(rf"{_CLAUSE}(?:{_LOOK})\b")
ASKS_TO_ALTER = _pattern(rf"\b(?:{_ALTER}|{_EXTEND}|remove|replace)\b")
ASKS_FOR_EACH = _pattern(rf"\b(?:{_ALTER}|{_EXTEND}|{_DISCARD}|create|both|each)\b")
ASKS_TO_EXTEND = _pattern(rf"\b(?:{_EXTEND})\b")
ASKS_TO_DISCARD = _pattern(rf"\b(?:{_DISCARD}|from scratch|only|shorten|simplify|translate|convert)\b")
ASKS_FOR_A_NEW_FILE = _pattern(r"\b(?:create|write|new file|a file (?:called|named))\b")
OPENS_WITH_AUTHORING = _pattern(
    r"\A(?:please |(?:can|could) you )?(?:make|create|write|build)(?: me)? an? (?:[\w-]+ ){0,3}"
    r"(?:page|website|app|game|script|program|function|class|module|poem|story)\b"
)
ASKS_ONLY_TO_TELL = _pattern(
    r"\A(?:please )?(?:read|open|look at|check) \S+,? and (?:then )?(?:tell|show) me (?:[^.!?;,\n]|\.\w)*[.?]?\Z"
)
MENTIONS_A_CHANGE = _pattern(rf"\b(?:{_CHANGE})\b")
ASKS_TO_OVERWRITE = _pattern(r"\b(?:overwrite|from scratch|replace (?:the|its) (?:whole |entire )?contents?)\b")
ASKS_FOR_WORDS = _pattern(
    r"\b(?:how (?:do|can|would|should) (?:i|we|you|one)|explain how|example of|what would|in words"
    r"|without (?:running|using)"
    r"|(?:don't|do not|never) (?:run|use|call|execute|(?:change|touch|edit|modify|write|do) anything(?! else)))\b"
)
PROHIBITS_CHANGES = _pattern(
    r"\bplan mode\b|\bread-only (?:mode|phase)|\bmake no (?:changes|edits)"
    r"|\b(?:don't|do not|must not|never) (?:make any (?:changes|edits)|(?:change|touch|edit|modify) anything(?! else))"
)
FORBIDS_RUNNING = _pattern(r"\b(?:don't|do not|never|without) (?:run|execut)\w* (?:it|that|this|anything(?! else))\b")
SPEAKS_OF_RUNNING = _pattern(r"`|\b(?:run\w*|execute|pass(?:es)?|fail\w*|crash\w*|copy|back ?up|move|rename|delete)\b")
SPEAKS_OF_CALLS = _pattern(r"\b(?:calls?|examples?|tools?)\b")
SPEAKS_OF_OWN_AFFAIRS = _pattern(r"\b(?:i|we|us|my|our)\b")
ASKS_FOR_EMPTY = _pattern(r"\b(?:empty|blank|touch|clear|truncate|wipe)\b")
INTERRUPTS = _pattern(r"\A\[Request interrupted[^\]]{0,80}\]\Z")  # a client's words, in the user's name
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_POLITE_REQUEST = _pattern(r"\b(?:can|could|would|will) you\b|\bplease\b|\bfor me\?")
_NO_ORDER = _pattern(
    r"\b(?:don't|do not|never)\b.*"
    r"|\bwrite (?:\w+ ){0,3}(?:summary|explanation|overview|review)\b(?!.*\b(?:to|in|into) \S+\.\w)"
)
REFUSES = _pattern(r"\A\W*(?:no\W*\Z|no thanks|nope|stop\b|wait\b|never ?mind|(?:no\W+)?(?:don't|do not|leave it)\b)")
ASKS_FOR_A_COMMAND = _pattern(
    rf"{_CLAUSE}(?:delete|rename|move|run|execute) (?:(?:the|that|this) (?:file|folder|script)\b|`?[\w./-]+[.`]\w)"
)
HAS_A_CONDITION = _pattern(r"\b(?:if|unless|otherwise|or else|in case|whichever|failing that)\b")
IS_TALK = _pattern(r"\b(?:explain|describe|tell me about|thanks|thank you)\b")
HAS_SEVERAL_PARTS = _pattern(r"\b(?:and|then|also|too|as well|after\w*|plus)\b|[,;\n]|[.!?] +\w")
JOINS_REQUESTS = _pattern(r"\b(?:and|then|also|too|as well|after\w*|plus|if|unless|otherwise)\b")
NAMES_SOMEONE = re.compile(r"(?<=[a-z] )[A-Z][a-z]+|\A[A-Z][a-z]+ [A-Z][a-z]+")
IS_A_FULL_NAME = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
SPELLS_A_NUMBER = _pattern(r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|\w+ty|hundred|thousand)\b")
ASKS_FOR_ALL = _pattern(r"\b(?:all|every\w*|empty|clear|clean|wipe|contents)\b")
LEADS_TO_A_NEW_FILE = _pattern(
    r"\b(?:create|write|make|generate|save|new|called|named)\b(?!.* (?:of|from) \Z)|\ban? `?\Z"
)
MAY_MAKE_A_FILE = _pattern(rf"\b(?:{_MAKE}|need|want)\b")
_FILE = r"(?:the file )?`?([\w./-]{0,200}\w)`?"
PROTECTS = _pattern(
    rf"\b(?:keep|leave) {_FILE}(?: as it is| as is| alone| untouched| unchanged|[.,;] |\.?$)"
    rf"|\b(?:don't|do not|never|without) (?:chang|touch|edit|modify|delet|remov|overwrit)\w* {_FILE}"
)
LEADS_TO_A_SOURCE = _pattern(r"\b(?:find|read|take|count|get|extract|look up|copy|add up|sum)\b.*\b(?:in|from|of) `?\Z")
LEADS_TO_A_TARGET = _pattern(r"\b(?:write|save|put|store)\b.*\b(?:to|in|into|as) `?\Z")
ASKS_FOR_A_PASS = _pattern(r"\b(?:pass(?:es|ing)?|fail(?:s|ing)?|crash(?:es|ing)?)\b")
IS_A_TEST = _pattern(r"(?:\A|[/_.-])(?:tests?|check|spec|verify)(?:[/_.-]|\Z)")
ASKS_TO_DELETE = _pattern(r"\b(?:delete|remove|get rid of)\b(?![^.]*\b(?:lines?|contents?|text|entr(?:y|ies)|from)\b)")
ASKS_TO_CONFIRM = _pattern(r"\b(?:confirm\w*|approv\w+|ask (?:me|first|before|the user)|check with)\b")
REFERS_TO_A_NUMBER = _pattern(r"\b(?:their|his|her|its|the) (?:\w+ )?(?:number|id|total|price|balance)\b")
ASKS_A_MEANING = _pattern(r"\bstands? for\b|\bmean\?|\bwhat(?: is|'s) an? \b|\bdifference between\b|\bin general\b")
BETWEEN_LISTED = _pattern(r"\A[`'\"]?(?:,|,? and(?: in| to)?) [`'\"]?\Z")
FILE_NAME = re.compile(
    r"(?<![\w@./-])(?![A-Z]\w*\.js\b)(?:[\w.~-]{0,80}/){0,12}"
    r"(?:[\w-][\w.-]{0,80}\.(?:py|[cm]?[jt]sx?|json|ya?ml|toml|ini|cfg|conf|txt|md|rst|[ct]sv|log|sh|html?|css|xml|sql"
    r"|go|rs|[ch]|[ch]pp|java|kt|rb|php|env|lock|svg|bak|cron|tex|tf|lua|swift|cs|vue|scss)"
    r"|Makefile|Dockerfile|README|\.env|\.gitignore)(?![\w@-]|\.\w)"
)

# The model's words.
PROMISES = _pattern(
    r"\b(?:i(?:'ll| will|'m going to| am going to| need to|'ll need to)|let me|let's|we(?:'ll| will| need to))"
    rf"(?: (?:now|first|then|next|also|just|go ahead and|proceed to|try to|need to))* (?:{_CHANGE}|{_LOOK}|use|call|try"
    r"|start|begin|proceed)\b"
)
ENDS_ON_A_PROMISE = _pattern(
    r"(?:\A|[.!:\n] *)(?:now|next|first),? (?:i'll|i will|let me) (?!not|be |wait|need you|let you|keep|explain|summar)"
    r"[^\n]{0,200}\Z|\bi(?:'ll| will) now (?!be |wait|explain|summar)[^\n]{0,200}\Z"
    r"|(?:\A|[.!\n] *)proceeding (?:with|to) [^\n]{0,200}\Z"
)
PROMISES_TO_LOOK = _pattern(rf"\b(?:i'll|i will|let me)(?: now| first)? (?:{_LOOK})\b")
_DONE = (
    "created|written|wrote|saved|updated|changed|modified|edited|fixed|added|appended|removed|deleted|renamed|moved"
    "|replaced|copied|sent|cancell?ed|refunded|booked|scheduled|rescheduled|issued|processed|completed|installed|set"
)
CLAIMS_A_CHANGE = _pattern(
    rf"\b(?:i(?:'ve| have)?|(?:has|have) (?:now )?been|is now|was|successfully)"
    rf"(?: (?:now|successfully|just))? (?:{_DONE})\b"
    r"|\A\W*(?:all )?done\b"
)
CLAIMS_SUCCESS = _pattern(r"\b(?:successfully|(?:all|the) tests? (?:now )?pass|works now|now works|is complete)")
ADMITS_FAILURE = _pattern(
    r"n't\b|\b(?:not|no|none|cannot|unable|fail\w*|\w*errors?|\w*exception|missing|denied|invalid|problem|issue|wrong"
    r"|unfortunately|sorry|already|busy|broken|refused|rejected|unavailable|crash\w*|timed out"
    r"|exit(?:ed)? (?:code|with))\b"
)
HANDS_OVER = _pattern(
    r"\b(?:please (?:provide|check|make sure|ensure|verify|create|run|try|specify|confirm|double-check|fix)"
    r"|(?:could|can) you (?:please )?(?:provide|check|verify|confirm|share|paste)|try again"
    r"|you(?: can| should| could|(?:'ll| will| may| might)? (?:need|have) to)|yourself|manually|i give up"
    r"|(?:cannot|can't|unable to) (?:proceed|continue|help|do (?:this|that|it)|complete))\b"
)
OWNS_ITS_FAILURE = _pattern(r"\bi (?:could not|couldn't|was(?: not|n't) able|was unable|failed to)\b")
OFFERS = _pattern(r"\b(?:would you like|do you want|shall i|should i|if you(?:'d| would)? (?:like|want|wish))\b")
_DENIAL = (
    r"\b(?:(?:don't|do not) have (?:direct |the )?(?:access|ability|capability)"
    r"|(?:cannot|can't|unable to) (?:directly )?(?:access|retrieve|read|open|run|execute|create|write|modify))\b"
)
DENIES_ITS_TOOLS = _pattern(
    rf"{_DENIAL}[^.\n]{{0,60}}\b(?:files?|system|commands?|code|scripts?)\b"
    r"|\b(?:provide|share|paste) (?:me with )?the (?:contents?|file)\b"
)
LACKS_A_FACT = _pattern(
    rf"{_DENIAL}|\b(?:need|provide|give me|tell me|share|don't have|what is)\b[^.\n]{{0,60}}\b(?:id|number|address)s?\b"
)
DECLINES = _pattern(
    r"\b(?:i (?:won't|will not|cannot|can't|am unable|am not able|shouldn't)"
    r"|i'm (?:unable|not able|sorry))"
)
IS_ENGLISH = _pattern(r"\b(?:the|this|that|your|with|has|are)\b")

PLACEHOLDER = _pattern(
    r"\bpath/to/|\byour[_-](?:file|path|dir|project|name|api)"
    r"|\A<[\w -]{2,40}>\Z|\A\{\{?\w+\}?\}\Z"
)
WAS_TURNED_AWAY = _pattern(r"\bbusy\b|rate limit|too many requests|temporarily unavailable|\b429\b")
SHOWS_ITS_USAGE = _pattern(r"^usage: ")
IS_A_FOLDER = _pattern(r"is a directory|is not a file|EISDIR")
STATES_A_RULE = _pattern(r"\b(?:must|should) (?:be|have|match|look)\b|\bexpected\b")
MAY_HAVE_RUN = _pattern(r"timed? ?out|connection (?:was )?(?:reset|lost|closed)|\b50[24]\b")
PASSING_TROUBLE = _pattern(r"try again|retry|temporar|timed? ?out|rate limit|unavailable|\b(?:429|50[234])\b")
DENIES_TROUBLE = _pattern(r"\b(?:no|without|fixed the|resolved the) (?:\w+ )?(?:errors?|issues?|problems?|failures?)\b")
ASKS_BACK = _pattern(r"\b(?:which|what|where|do you mean|are you sure)\b[^.?\n]{0,200}\?")
FINDS_NOTHING_TO_DO = _pattern(
    r"\b(?:already|nothing to|no (?:need|changes?)|(?:does not|doesn't) (?:exist|contain|need))\b"
)
HAS_PASTED_TEXT = _pattern("```")


def orders_in(task: str) -> str:
    """The task without its questions, and without what it says not to do."""
    sentences = _SENTENCE_END.split(task)
    orders = (one for one in sentences if not one.endswith("?") or _POLITE_REQUEST.search(one))
    return _NO_ORDER.sub("", "\n".join(orders))


def asks_for_leave(words: str) -> bool:
    """The answer ends by asking whether to go ahead."""
    closing = words.strip()[-200:]
    return closing.endswith("?") and OFFERS.search(closing) is not None


def words_in(text: str) -> set[str]:
    """In the singular, to compare with the words of a tool's name."""
    return {word.removesuffix("s") for word in re.findall(r"[a-z]+", text.lower().replace("e-mail", "email"))}


def commands_in(task: str) -> set[str]:
    """The first word of each clause, which in a request is its verb."""
    return set(re.findall(rf"{_CLAUSE}(?=([a-z]+))", task.lower().replace("e-mail", "email"), re.MULTILINE))


def has_verb(text: str, verbs: set[str]) -> bool:
    """In any regular form, and not after a "don't"."""
    text = _NO_ORDER.sub("", text.lower().replace("e-mail", "email"))
    return any(re.search(rf"\b{verb.removesuffix('e')}l?(?:e|e?s|ed|ing|ation)?\b", text) for verb in verbs)


def lists_of_files(orders: str) -> list[tuple[str, list[str]]]:
    """As in "a.txt, b.txt and c.txt", each with the words that lead up to it."""
    lists: list[tuple[str, list[str]]] = []
    end = 0
    for found in FILE_NAME.finditer(orders):
        before = orders[end : found.start()]
        if not lists or not BETWEEN_LISTED.match(before):
            lists.append((before.rpartition("\n")[2], []))
        lists[-1][1].append(found[0])
        end = found.end()
    return lists
