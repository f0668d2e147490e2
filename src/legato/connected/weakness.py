"""How weak a function word was, by each of the raters' three cues (Chen et al. §3): its vowel, length and loudness."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import IS_VOWEL, IS_WEAK_VOWEL, SOUNDS, sound_of
from legato.acoustics.spectra import DB_PER_UNIT, FINE_BANDS, MEL_BANDS, PERIODICITY
from legato.alignment.speech import AlignedSpeech
from legato.assessment import ReductionCues
from legato.connected.sites import Site

MOST_VOWEL_ODDS = 6.0
OTHER_VOWEL_COST = 1.5
"""In log odds. A full vowel that the word does not have is less likely than its own."""
WEAK_LENGTH, LENGTH_DOUBT = 0.65, 0.25
"""The share of a stressed vowel's length at which a vowel is as likely short as not, and the doubt in its logarithm."""
WEAK_DB, DB_DOUBT = -2.5, 2.0
"""The same for its level, against that of a stressed vowel."""
USUAL_STRESSED_FRAMES = 12
VOWEL_BANDS = 5

_LAX = np.isin(SOUNDS, ("IH", "ER", "UH"))
"""Only stress tells these from a weak vowel."""


def vowel_odds(speech: AlignedSpeech, sites: Sequence[Site]) -> NDArray[np.float64]:
    """The recogniser's log odds that each site's vowel has a weak quality. One that was dropped surely has."""
    odds = np.full(len(sites), MOST_VOWEL_ODDS)
    for number, (site, row) in enumerate(zip(sites, _vowel_rows(speech, sites), strict=True)):
        if row is not None:
            own = np.zeros(len(SOUNDS), bool)
            own[
                [sound_of(phone) for f in speech.prompt.words[site.word].readings[0][0].forms for phone in f.phones]
            ] = 1
            logits = speech.phone_logits[row]
            is_weak = IS_WEAK_VOWEL | (_LAX & ~(own & (np.array(SOUNDS) == "UH")))
            # The weak form of *he* keeps its vowel's quality, and loses its h.
            segment = speech.alignment.segments[row]
            is_weak[segment.sound] |= segment.weak
            full = (logits - OTHER_VOWEL_COST * ~own)[IS_VOWEL & ~is_weak]
            odds[number] = (logits - OTHER_VOWEL_COST * ~(own | IS_WEAK_VOWEL))[is_weak].max() - full.max()
    return odds.clip(-MOST_VOWEL_ODDS, MOST_VOWEL_ODDS)


def reduction_cues(speech: AlignedSpeech, sites: Sequence[Site]) -> list[ReductionCues]:
    """Length and loudness are measured against the speaker's stressed vowels in words that have no weak form."""
    if not sites:
        return []
    segments, words = speech.alignment.segments, speech.prompt.words
    bands = speech.frames.spectra[:, MEL_BANDS:PERIODICITY].reshape(-1, 2, FINE_BANDS)[:, :, :VOWEL_BANDS]
    starts, ends, _ = speech.alignment.columns
    levels = np.maximum.reduceat(bands.mean(axis=(1, 2), dtype=np.float32) * DB_PER_UNIT, starts)
    stressed = np.array([s.phone.endswith("1") and not words[s.word].has_weak_form for s in segments])
    usual_length = np.median((ends - starts)[stressed]) if stressed.any() else USUAL_STRESSED_FRAMES
    usual_level = np.median(levels[stressed]) if stressed.any() else levels.max()
    shortness = np.log(WEAK_LENGTH * usual_length / (ends - starts)) / LENGTH_DOUBT
    softness = (usual_level + WEAK_DB - levels) / DB_DOUBT
    return [
        ReductionCues(1.0, 1.0, 1.0)
        if row is None
        else ReductionCues(*map(_share, (odds, shortness[row], softness[row])))
        for row, odds in zip(_vowel_rows(speech, sites), vowel_odds(speech, sites), strict=True)
    ]


def _vowel_rows(speech: AlignedSpeech, sites: Sequence[Site]) -> list[int | None]:
    segments, places = speech.alignment.segments, speech.alignment.places
    return [
        next(
            (row for row in reversed(places[site.word]) if segments[row].phone and IS_VOWEL[segments[row].sound]), None
        )
        for site in sites
    ]


def _share(odds: float) -> float:
    return round(float(0.5 + 0.5 * np.tanh(odds / 2)), 2)
