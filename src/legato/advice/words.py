"""Single words that a listener may not recognise: the stress was misplaced, or the sounds scored badly."""

from collections.abc import Iterator

from legato.advice.forms import aligned_phones, is_known
from legato.advice.passage import Passage
from legato.advice.ranking import Correction
from legato.assessment import Advice, Word
from legato.phonetics.notation import Phones, notate, respell, syllables
from legato.phonetics.phones import is_vowel, unstressed

STRESS_PRIORITY = 1.0
"""Above most weak forms and links: those make speech less natural, and this makes a word hard to recognise."""
BAD_SCORE = 4.0
"""Out of 10. A word that scores less is advised on."""
SOUND_PRIORITY = 0.6, 1.2
"""Of a word that scores just under `BAD_SCORE`, and of one that scores 0."""
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def stress_corrections(passage: Passage) -> Iterator[Correction]:
    for index in passage.said:
        said, word = passage.words[index], passage.typed[index]
        stress = said.stress
        if not (stress and stress.fault):
            continue
        phones = aligned_phones(said)
        heard, say = notate(_stressed_on(phones, stress.heard)), notate(_stressed_on(phones, stress.expected))
        quoted = passage.quote(index)
        syllable = _ORDINALS[stress.expected] if stress.expected < len(_ORDINALS) else "marked"
        message = f"Stress the {syllable} syllable of {quoted}, making it longer and louder: {say.respelling}."
        yield Correction(
            Advice("stress", index, message, heard, say), word.spelling, _alone(index), STRESS_PRIORITY, quoted
        )


def sound_corrections(passage: Passage) -> Iterator[Correction]:
    """What was said in the word's place is not known, so these points have no `heard`. Small words have their own."""
    for index in passage.said:
        said, word = passage.words[index], passage.typed[index]
        if said.score is None or said.score >= BAD_SCORE or word.has_weak_form or not is_known(word):
            continue
        say, quoted = notate(aligned_phones(said) or word.citation), passage.quote(index)
        message = f"{quoted} was hard to recognise{_worst_part(said)}. Say it slowly by itself: {say.respelling}."
        least, most = SOUND_PRIORITY
        value = most - (most - least) * said.score / BAD_SCORE
        yield Correction(Advice("pronounce", index, message, say=say), word.spelling, _alone(index), value, quoted)


def _alone(index: int) -> range:
    return range(index, index + 1)


def _stressed_on(phones: Phones, syllable: int) -> Phones:
    """The vowel that loses the stress keeps its quality."""
    return tuple(
        unstressed(phone) + "1" if is_vowel(phone) and number == syllable else phone.removesuffix("1")
        for number, part in enumerate(syllables(phones))
        for phone in part
    )


def _worst_part(said: Word) -> str:
    """Names a sound only where it alone scored badly."""
    bad = [phone.phone for phone in said.phones if phone.score is not None and phone.score < BAD_SCORE]
    return f", above all its “{respell(bad)}” sound" if len(bad) == 1 and aligned_phones(said) else ""
