"""Small words that were said in full where a fluent speaker weakens them."""

from collections.abc import Iterator

from legato.advice.forms import consonants, heard_form, taught_form
from legato.advice.passage import Passage
from legato.advice.ranking import Correction, priority
from legato.assessment import Advice
from legato.phonetics.notation import Phones, notate, respell
from legato.phonetics.phones import is_vowel

MISHEARD = frozenset({"can", "to", "for", "of"})
"""A listener may take their full forms for *can't*, *two*, *four* and *off*."""
MISHEARD_IMPORTANCE = 1.3
STRESS_ONLY_IMPORTANCE = 0.6
"""For a word such as *in*, whose weak form has the same sounds."""


def weak_form_corrections(passage: Passage) -> Iterator[Correction]:
    for index in passage.said:
        said, word = passage.words[index], passage.typed[index]
        reduction = said.reduction
        if not (reduction and reduction.fault):
            continue
        heard = heard_form(said, word)
        weak = taught_form(said, word, passage.before(index), passage.after(index))
        yield Correction(
            Advice("reduce", index, _message(passage, index, heard, weak), notate(heard), notate(weak)),
            word.spelling,
            range(index, index + 1),
            priority(1 - reduction.probability, reduction.native_rate, _importance(word.spelling, heard, weak)),
            passage.quote(index - passage.joins_next(index - 1), index + passage.joins_next(index)),
        )


def _importance(spelling: str, heard: Phones, weak: Phones) -> float:
    if spelling in MISHEARD:
        return MISHEARD_IMPORTANCE
    return STRESS_ONLY_IMPORTANCE if respell(heard) == respell(weak) else 1.0


def _message(passage: Passage, index: int, heard: Phones, weak: Phones) -> str:
    spelling, before, after = passage.typed[index].spelling, passage.before(index), passage.after(index)
    opening, sound = f"Make {passage.quote_in_place(index)} short and light", notate(weak).respelling
    if before and heard[0] == "HH" and weak[0] != "HH":
        joined = respell((*heard_form(passage.words[index - 1], before), *weak))
        return f"{opening}. Drop the h, so that {passage.quote(index - 1, index)} sounds like {joined}."
    if heard[-1] in ("D", "T") and consonants(heard)[:-1] == consonants(weak):
        return f"{opening}, and drop the {respell(heard[-1:])}: {sound}."
    if spelling == "of" and after and not is_vowel(after.citation[0]):
        return f"{opening}: {sound}, or just uh."
    if spelling == "can":
        return f"{opening}: {sound}. A strong “can” may be heard as “can't”."
    return f"{opening}: {sound}."
