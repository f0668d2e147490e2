"""Words whose stress was on the wrong syllable."""

from collections.abc import Iterator

from legato.advice.forms import aligned_phones, full_form, written
from legato.advice.passage import Passage, ordinal
from legato.advice.ranking import Correction
from legato.assessment import Advice
from legato.phonetics.notation import Phones, syllables
from legato.phonetics.phones import is_vowel, unstressed

PRIORITY = 1.0
"""That of one wrong sound in a word that carries meaning."""


def stress_corrections(passage: Passage) -> Iterator[Correction]:
    for index in passage.said:
        said, stress = passage.words[index], passage.words[index].stress
        if not (stress and stress.fault):
            continue
        aligned, taught = aligned_phones(said), full_form(passage, index)
        is_alike = len(syllables(taught)) == len(syllables(aligned))
        right = _main_stress(taught, stress.expected)
        if not is_alike or right == stress.heard:
            taught, right = _stressed_on(aligned, stress.expected), stress.expected
        heard, say = written(_stressed_on(taught, stress.heard), passage.accent), written(taught, passage.accent)
        quoted = passage.quote(index)
        message = (
            f"You stressed the {ordinal(stress.heard)} syllable of {quoted}. "
            f"Make the {ordinal(right)} one longer, louder and higher: {say.respelling}."
        )
        advice = Advice("stress", index, message, heard, say)
        yield Correction(advice, passage.typed[index].spelling, range(index, index + 1), PRIORITY, quoted)


def _main_stress(phones: Phones, likeliest: int) -> int:
    """The dictionary gives some words two."""
    stressed = [number for number, vowel in enumerate(filter(is_vowel, phones)) if vowel.endswith("1")]
    return likeliest if likeliest in stressed or not stressed else stressed[-1]


def _stressed_on(phones: Phones, syllable: int) -> Phones:
    """The vowel that loses the stress keeps its quality."""
    return tuple(
        unstressed(phone) + "1" if is_vowel(phone) and number == syllable else phone.removesuffix("1")
        for number, part in enumerate(syllables(phones))
        for phone in part
    )
