"""One spoken word to its forms: from the weak forms, the dictionary, a known stem or, failing those, the spelling."""

import re
from functools import lru_cache
from itertools import zip_longest

from legato.phonetics.phones import is_vowel, unstressed
from legato.text.british import american_spellings, british_forms
from legato.text.inflections import CLITICS, attach, derive
from legato.text.lexicon import Phones, lookup
from legato.text.weak_forms import FORMS, RUNNING_CONTRACTIONS
from legato.text.words import Form, Token

MAX_FORMS = 8
MAX_AMERICAN_FORMS = 4
"""Leaves room for British forms."""
_MISPLACED_STRESS = re.compile(
    r"(?:akin|begun|effect|eleven|emerg|emotion|erode|erupt|information|museum|prerogative|umbrella|yoursel)[a-z]*"
)
"""CMUdict has a second form of these, whose stress is a slip: *E-leven*. Neither standard has it."""


@lru_cache(maxsize=65536)
def pronounce(spelling: str) -> Token:
    """The token for a lower-case spelling. A letter's name is written with a dot, as in `a.`."""
    if spelling in FORMS:
        return Token(spelling, FORMS[spelling])
    known = (*known_forms(spelling), *RUNNING_CONTRACTIONS.get(spelling, ()))
    american = (known or _predicted_forms(spelling))[:MAX_AMERICAN_FORMS]
    forms = {phones: Form(phones) for phones in american}
    for variants in zip_longest(*(british_forms(spelling, phones) for phones in american)):
        for phones in filter(None, variants):
            forms.setdefault(phones, Form(phones, british=True))
    return Token(spelling, tuple(forms.values())[:MAX_FORMS], predicted=not known)


def known_forms(spelling: str) -> tuple[Phones, ...]:
    """American forms that rest on the dictionary, directly or through a stem; none if it offers nothing."""
    if forms := _listed(spelling):
        return forms
    stem, clitic = _split_clitic(spelling)
    if clitic:
        return tuple(attach(form, clitic) for form in known_forms(stem))
    if spelling.endswith("in'") and (forms := known_forms(spelling[:-1] + "g")):
        return tuple((*form[:-1], "N") for form in forms)
    if "'" in spelling:
        return known_forms(spelling.replace("'", ""))
    return derive(spelling, lambda stem: _listed(stem) or derive(stem, _listed)) or _drawn_out(spelling)


def _listed(spelling: str) -> tuple[Phones, ...]:
    forms = lookup(spelling) or next(filter(None, map(lookup, american_spellings(spelling))), ())
    if _MISPLACED_STRESS.fullmatch(spelling):
        return tuple(dict.fromkeys(_stressed_like(forms[0], form) for form in forms))
    return forms


def _stressed_like(citation: Phones, form: Phones) -> Phones:
    stresses = [phone[-1] for phone in citation if is_vowel(phone)]
    if len(stresses) != sum(map(is_vowel, form)):
        return form
    return tuple(unstressed(phone) + stresses.pop(0) if is_vowel(phone) else phone for phone in form)


def _drawn_out(spelling: str) -> tuple[Phones, ...]:
    """The forms of *so* for *soooo*."""
    return lookup(re.sub(r"(.)\1\1+", r"\1", spelling)) or lookup(re.sub(r"(.)\1\1+", r"\1\1", spelling))


def _split_clitic(spelling: str) -> tuple[str, str]:
    for clitic in CLITICS:
        if (stem := spelling.removesuffix(clitic)) != spelling and stem.strip("'"):
            return stem, clitic
    return spelling, ""


def _predicted_forms(spelling: str) -> tuple[Phones, ...]:
    from legato.text.g2p import predict  # Most prompts never need the model, nor NumPy.

    stem, clitic = _split_clitic(spelling)
    forms = predict(stem.strip("'")) or (
        tuple(phone for letter in stem if letter.isalpha() for phone in lookup(letter + ".")[0]),
    )
    return tuple(attach(form, clitic) for form in forms) if clitic else forms
