"""One spoken word to its forms: from the weak forms, the dictionary, a known stem or, failing those, the spelling."""

import re
from functools import lru_cache

from legato.text.british import american_spellings, british_forms
from legato.text.inflections import CLITICS, attach, derive
from legato.text.lexicon import Phones, lookup
from legato.text.weak_forms import FORMS, RUNNING_CONTRACTIONS
from legato.text.words import Form, Token

MAX_FORMS = 6
MAX_AMERICAN_FORMS = 4
"""Leaves room for British forms."""


@lru_cache(maxsize=65536)
def pronounce(spelling: str) -> Token:
    """The token for a lower-case spelling. A letter's name is written with a dot, as in `a.`."""
    if spelling in FORMS:
        return Token(spelling, FORMS[spelling])
    known = (*known_forms(spelling), *RUNNING_CONTRACTIONS.get(spelling, ()))
    american = (known or _predicted_forms(spelling))[:MAX_AMERICAN_FORMS]
    forms = {phones: Form(phones) for phones in american}
    for variants in zip(*(british_forms(spelling, phones) for phones in american), strict=True):
        for phones in variants:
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
    return lookup(spelling) or next(filter(None, map(lookup, american_spellings(spelling))), ())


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
