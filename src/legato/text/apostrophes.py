"""Contractions that were typed without their apostrophe: *Im*, *dont*."""

from legato.text import word_classes as classes
from legato.text.abbreviations import Place
from legato.text.sayings import Sayings
from legato.text.word_classes import word_set

_CONTRACTIONS = {
    spelling.replace("'", ""): spelling
    for spelling in (classes.CONTRACTED_SUBJECTS | classes.AUXILIARIES)
    | word_set(
        "what's where's who's how's when's who'll who'd who've what'll that'll that'd there'll needn't mightn't"
        " could've would've should've must've might've o'clock ma'am y'all"
    )
    if "'" in spelling
}
_ALSO_WORDS = word_set("ill id hell shell shed well wed were its lets")
_ALSO_RARE_WORDS = word_set("cant wont")
_BEFORE_CLAUSE = (
    (classes.CONJUNCTIONS - {"as"}) | classes.INTERJECTIONS | word_set("then now maybe think hope sure know")
)
_AFTER_WE_ARE = word_set("going getting having coming here so just still very in at on")


def with_apostrophe(place: Place) -> Sayings:
    """The contraction that the word stands for, then the word itself if it is one. Nothing for any other word."""
    typed = place.word.plain
    word = typed.lower()
    if word not in _CONTRACTIONS or (typed in ("ID", "IM") and not place.among_capitals):
        return []
    if word in _ALSO_WORDS:
        both = [word, _CONTRACTIONS[word]] if word == "well" else [_CONTRACTIONS[word], word]  # "Well look at that."
        return both if _opens_clause(place) else []
    if word in _ALSO_RARE_WORDS:
        is_noun = place.before.lower() in classes.ARTICLES | classes.POSSESSIVES | classes.BE
        return [word] if is_noun else [_CONTRACTIONS[word], word]
    return [_CONTRACTIONS[word]]


def _opens_clause(place: Place) -> bool:
    """Whether it stands where a subject would, and before what its auxiliary would govern."""
    word, before, after = place.word.plain.lower(), place.before.lower(), place.after.lower()
    if word == "its" or "." in place.word.after:
        return False
    is_first = not before or "." in place.word.before
    if word == "were":  # "They sat down, and were going to eat."
        starts_sentence = not place.previous.plain or bool(set(place.word.before) & set(".?!"))
        return starts_sentence and after in _AFTER_WE_ARE
    if not (is_first or before in _BEFORE_CLAUSE or (place.word.plain in ("Ill", "Id") and before.islower())):
        return False
    return after in classes.VERBS | word_set("never always just rather better probably")
