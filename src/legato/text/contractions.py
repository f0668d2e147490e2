"""Contractions: where two typed words may be said as one, and the two words that a typed one may be read as."""

from collections.abc import Iterator, Sequence

from legato.phonetics.phones import is_vowel
from legato.text import word_classes as classes
from legato.text.inflections import attach
from legato.text.lexicon import Phones
from legato.text.phrases import Spot
from legato.text.pronunciation import pronounce
from legato.text.sayings import Sayings
from legato.text.word_classes import word_set
from legato.text.words import Contraction, PromptWord

Pair = tuple[Phones, Phones]

_ASKING = word_set("what who where when why how")
_PLURAL = word_set("you we they")
_SINGULAR = word_set("he she it that there") | classes.INDEFINITES
_ANY_SUBJECT = _SINGULAR | _PLURAL | {"i"}
_CLITICS = {
    "am": ("'m", _ASKING | {"i"}),
    "is": ("'s", _SINGULAR | _ASKING | word_set("here now so all")),
    "are": ("'re", _PLURAL | _ASKING | {"there"}),
    "has": ("'s", _SINGULAR | _ASKING),
    "have": ("'ve", _PLURAL | _ASKING | {"i"}),
    "will": ("'ll", _ANY_SUBJECT | _ASKING),
    "would": ("'d", _ANY_SUBJECT | _ASKING),
    "had": ("'d", _ANY_SUBJECT | {"who"}),
    "shall": ("'ll", word_set("i we")),
    "did": ("'d", _ASKING - {"who"}),
    "does": ("'s", _ASKING - {"who"}),
    "us": ("'s", word_set("let")),
}
"""Each word's clitic, and the small words that it may lean on. Of words with one clitic, the commonest is first."""
_AFTER_NOUNS = word_set("is has will would had")
_NEGATIVES = {"will": "won't", "can": "can't", "shall": "shan't"} | {
    verb: f"{verb}n't"
    for verb in word_set("is are was were do does did have has had would could should must might need ought")
}
_NEGATED = {negative: verb for verb, negative in _NEGATIVES.items()}
_AFTER_BRITISH_HAVE = word_set("a an no nothing")
"""British English contracts the main verb here: "I've no idea"."""
_NEVER_OWNED = classes.DETERMINERS | classes.PREPOSITIONS | word_set("not here there been got going")
_DYOU: tuple[Pair, ...] = tuple(
    ((do,), (*glide, vowel)) for do, glide in (("D", ("Y",)), ("JH", ())) for vowel in ("UW1", "AH0")
)


def find_contractions(words: Sequence[PromptWord], spots: Sequence[Spot]) -> tuple[Contraction, ...]:
    """In order. Two may share a word, as *he's not* and *he isn't* do."""
    found = (_contraction(first, words, spot) for first, spot in enumerate(spots) if spot[1])
    return tuple(contraction for contraction in found if contraction and contraction.forms)


def uncontracted(spelling: str, following: str) -> Sayings:
    """What a reader may say for a typed contraction. `following` is the next word, which shows up a possessive.

    >>> uncontracted("won't", "go"), uncontracted("she'd", "left"), uncontracted("john's", "hat")
    (['will not'], ['she would', 'she had'], [])
    """
    if spelling in _NEGATED:
        return [f"{_NEGATED[spelling]} not"]
    if spelling == "d'you":
        return ["do you"]
    host, apostrophe, letters = spelling.rpartition("'")
    ending = apostrophe + letters
    if not host.isalpha():
        return []
    if ending == "'ve" and host in classes.MODALS:
        return [f"{host} have"]
    is_subject = classes.is_content_word(host) and host != "let" and (ending != "'s" or following in _NEVER_OWNED)
    return [
        f"{host} {word}"
        for word, (clitic, hosts) in _CLITICS.items()
        if clitic == ending and (host in hosts or (is_subject and word in _AFTER_NOUNS))
    ]


def _contraction(first: int, words: Sequence[PromptWord], spot: Spot) -> Contraction | None:
    word, following = words[first : first + 2]
    if (spot[0], spot[1]) == ("do", "you"):
        return None if word.stays_strong else Contraction("d'you", first, first, _DYOU)
    if following.stressed or len(word.readings[0]) > 1:
        return None
    if spot[1] == "not" and spot[0] in _NEGATIVES:
        spelling, forms = _NEGATIVES[spot[0]], _negative_forms(_NEGATIVES[spot[0]])
    elif spot[1] in _CLITICS and _may_lean(spot, following):
        spelling, forms = spot[0] + _CLITICS[spot[1]][0], _leaning_forms(word, following)
    else:
        return None
    return Contraction(spelling, first, first + 1, tuple(dict.fromkeys(forms)))


def _may_lean(spot: Spot, clitic: PromptWord) -> bool:
    """Whether English contracts the word after this spot. It never does before a gap: "yes, I will"."""
    host, word, after = spot[0], spot[1], spot[2]
    if not after or not (host in _CLITICS[word][1] or (word in _AFTER_NOUNS and classes.is_content_word(host))):
        return False
    if word == "us":
        opens_clause = not spot[-1] or spot[-1] in classes.CONJUNCTIONS | classes.INTERJECTIONS | {"now", "then"}
        return opens_clause and (after in classes.VERBS or after == "not" or classes.is_content_word(after))
    is_british = word in ("have", "had") and host in classes.SUBJECT_ONLY | _PLURAL and after in _AFTER_BRITISH_HAVE
    return is_british or not clitic.stays_strong


def _negative_forms(spelling: str) -> Iterator[Pair]:
    for form in pronounce(spelling).forms:
        phones = form.phones
        at = len(phones) - 1 - phones[::-1].index("N")
        has_schwa = phones[at - 1] == "AH0"
        host = phones[: at - has_schwa]
        # Without its t, *can't* is *can* with no "not" at all.
        for ending in [("N", "T")] if spelling == "can't" else [("N", "T"), ("N",)]:
            yield host, ending
            if has_schwa:
                yield host, ("AH0", *ending)


def _leaning_forms(host: PromptWord, word: PromptWord) -> Iterator[Pair]:
    """Those that the two words' own forms cannot make. *It'll* is no more than "it" and a weak "will"."""
    clitic, own = _CLITICS[word.spelling][0], {form.phones for form in word.readings[0][0].forms}
    for form in pronounce(host.spelling + clitic).forms if host.spelling in classes.FUNCTION_WORDS else ():
        if _is_one_syllable(form.phones) and len(form.phones) > 1 and form.phones[-1] != "AH0":
            yield form.phones[:-1], form.phones[-1:]
    for form in host.readings[0][0].forms:
        ending = attach(form.phones, clitic)[len(form.phones) :]
        # Unlike the -ed of *liked*, the 'd of *Mike'd* is never a bare t.
        if not form.weak and ending not in own and ending != ("T",):
            yield form.phones, ending


def _is_one_syllable(phones: Phones) -> bool:
    return sum(map(is_vowel, phones)) == 1
