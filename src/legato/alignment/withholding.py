"""What is taken out of a result because its sound cannot support it."""

from dataclasses import replace

from legato.alignment.evidence import Evidence
from legato.assessment import TOP_SCORE, Assessment, Word


def for_its_sound(result: Assessment, evidence: Evidence) -> Assessment:
    if evidence.unscored:
        return without_scores(result)
    if evidence.is_noisy:
        result = replace(result, words=tuple(replace(word, lost=word.status == "skipped") for word in result.words))
    if result.scores and any(word.lost for word in result.words):
        # A lost word takes nothing from the total. It was not heard all the same.
        said = [word.status == "said" for word in result.words if word.status != "added"]
        completeness = round(TOP_SCORE * sum(said) / len(said), 2)
        return replace(result, scores=replace(result.scores, completeness=completeness))
    return result


def without_scores(result: Assessment) -> Assessment:
    words = tuple(map(_unscored, result.words))
    return replace(result, words=words, scores=None, grades={}, l1=None, habits=(), advice=())


def _unscored(word: Word) -> Word:
    phones = tuple(replace(phone, score=None, verdict="unsure", heard=None, rival=None) for phone in word.phones)
    return replace(word, score=None, phones=phones, stress=None, inserted=(), lost=word.status == "skipped")
