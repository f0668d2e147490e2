"""The listening drill: a sentence with weak words or minimal pairs left out, and the marking of an answer."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from rapidfuzz.distance import Levenshtein

from legato.app.store import DrillAnswer
from legato.lessons import Sentence, Skill, skills
from legato.lessons.targets import find_targets
from legato.phonetics.notation import Phones
from legato.phonetics.phones import unstressed
from legato.reports.sentence import punctuation
from legato.text import PromptWord, read_prompt
from legato.text.weak_forms import FORMS

CHOICES = 3


@dataclass(frozen=True)
class DrillWord:
    text: str
    opening: str
    closing: str
    choices: tuple[str, ...]
    """Empty for a word that is shown."""


@cache
def drill_words(text: str) -> tuple[DrillWord, ...]:
    prompt = read_prompt(text)
    pairs = next((skill.pairs for skill in skills() if any(each.text == text for each in skill.sentences)), ())
    if pairs:
        gaps = {index: _pair_choices(word.spelling, pairs) for index, word in enumerate(prompt.words) if word.bracketed}
    else:
        small = (target.word for target in find_targets(prompt) if target.code == "reduce")
        gaps = {index: _choices(prompt.words[index].spelling) for index in small}
    for contraction in prompt.taught_contractions:  # "She's" may be "she is" or "she has".
        gaps.pop(contraction.clitic, None)
    around = punctuation(text, [word.offset for word in prompt.words])
    return tuple(
        DrillWord(word.text, opening, closing, gaps.get(index, ()))
        for index, (word, (opening, closing, _)) in enumerate(zip(prompt.words, around, strict=True))
    )


def next_drill(course: Sequence[Skill], answers: Sequence[DrillAnswer], chooser: random.Random) -> Sentence:
    """One that has been caught whole least often, the easiest first, and never the last one again."""
    caught = Counter(answer.sentence for answer in answers if answer.caught == answer.asked)
    last = answers[-1].sentence if answers else None
    sentences = [each for skill in course for each in skill.sentences if each.id != last]
    chooser.shuffle(sentences)
    sentences.sort(key=lambda each: (caught[each.id], each.level))
    return next(each for each in sentences if any(word.choices for word in drill_words(each.text)))


def mark_answer(text: str, answer: str) -> list[bool]:
    """For each word of `text`, whether it was caught. Words count by their sound, so "10" and "ten" are one.

    >>> mark_answer("I can meet you at ten.", "i can't meat you at 10")
    [True, False, True, True, True, True]
    """
    words = read_prompt(text).words
    wanted = [(index, sound) for index, word in enumerate(words) for sound in _sounds(word)]
    typed = read_prompt(answer).words if any(map(str.isalnum, answer)) else ()
    given = [sound for word in typed for sound in _sounds(word)]
    edits = Levenshtein.editops([sound for _, sound in wanted], given)
    missed = {wanted[edit.src_pos][0] for edit in edits if edit.tag != "insert"}
    return [index not in missed for index in range(len(words))]


def _sounds(word: PromptWord) -> list[Phones]:
    """A typed "gonna" is the two words that it stands for."""
    is_blend = word.has_weak_form and len(word.readings) > 1 and word.spelling not in FORMS
    return [tuple(map(unstressed, token.forms[0].phones)) for token in word.readings[1 if is_blend else 0]]


def _pair_choices(spelling: str, pairs: Sequence[str]) -> tuple[str, ...]:
    return next((tuple(sorted(pair.split())) for pair in pairs if spelling in pair.lower().split()), ())


def _choices(spelling: str) -> tuple[str, ...]:
    """The word among those that sound most like it when weak. One that can sound just the same would be unfair."""
    own = _weak_forms(spelling)
    others = [other for other in FORMS if not set(own) & set(_weak_forms(other))]
    others.sort(key=lambda other: -SequenceMatcher(None, own[0], _weak_forms(other)[0]).ratio())
    return tuple(sorted([spelling, *others[: CHOICES - 1]]))


def _weak_forms(spelling: str) -> list[Phones]:
    return [form.phones for form in FORMS[spelling] if form.weak]
