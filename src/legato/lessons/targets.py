"""Targets: the places in a text where a skill can be shown, and what was heard at each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from legato.assessment import Assessment
from legato.connected.sites import liaison_kind
from legato.lessons.course import FOCUS, PAUSE, RHYTHM, STRESS, TUNE, Skill, skill_of_form, skills
from legato.lessons.progress import SHORTEST_PHRASE, pause_outcomes, sound_outcome
from legato.phonetics.phones import is_vowel
from legato.text.weak_forms import may_weaken
from legato.text.words import Prompt

_WAS_USED = {
    **dict.fromkeys(("reduced", "linked", "right"), True),
    **dict.fromkeys(("full", "separate", "misplaced"), False),
}


class Target(NamedTuple):
    skill: str
    code: Literal["reduce", "link", "blend", "stress", "pronounce", "pause", "focus", "tune"]
    """That of the advice which would correct it."""
    word: int
    """An index into the prompt's words: the first, for a link or a blend."""


class TargetUse(NamedTuple):
    used: bool | None
    """None without a sure verdict."""
    expected: bool = False


def find_targets(prompt: Prompt) -> Iterator[Target]:
    """Every form that the grammar allows, whether or not native speakers always use it."""
    skill_of = skill_of_form()
    blends = {blend.first: blend for blend in prompt.blends if blend.fits}
    for index, word in enumerate(prompt.words):
        if word.has_weak_form and may_weaken(prompt, index):
            yield Target(skill_of[word.spelling], "reduce", index)
        if index in blends:
            yield Target(skill_of[blends[index].name], "blend", index)
        if not word.ends_phrase and (kind := liaison_kind(word.citation[-1], prompt.words[index + 1].citation[0])):
            yield Target(skill_of[kind], "link", index)
        if sum(map(is_vowel, word.citation)) > 1:
            yield Target(skill_of[STRESS], "stress", index)


def skill_targets(skill: Skill, prompt: Prompt) -> list[Target]:
    """The targets of one skill. Those of rhythm are the weak forms, which lie between the beats."""
    if skill.places == "contractions":
        return [Target(skill.id, "reduce", each.clitic) for each in prompt.taught_contractions]
    if skill.places == "words":
        return [Target(skill.id, "pronounce", index) for index, word in enumerate(prompt.words) if word.bracketed]
    if {PAUSE, FOCUS, TUNE} & set(skill.forms):
        return [target for target in _melody_targets(prompt) if target.skill == skill.id]
    code = "link" if skill.places == "links" else "reduce" if RHYTHM in skill.forms else None
    return [
        target._replace(skill=skill.id)
        for target in find_targets(prompt)
        if (target.skill == skill.id or target.code == code) and _is_named(target, prompt)
    ]


def _is_named(target: Target, prompt: Prompt) -> bool:
    """In a sentence that has brackets, only what they name is its target."""
    if not any(word.bracketed for word in prompt.words):
        return True
    word = prompt.words[target.word]
    return word.pair_bracketed if target.code in ("link", "blend") else word.bracketed


def _melody_targets(prompt: Prompt) -> Iterator[Target]:
    skill_of, first = skill_of_form(), 0
    for index, word in enumerate(prompt.words):
        if word.stressed:
            yield Target(skill_of[FOCUS], "focus", index)
        if word.tune:
            yield Target(skill_of[TUNE], "tune", index)
        if word.ends_phrase:
            if index + 1 - first >= SHORTEST_PHRASE:
                yield Target(skill_of[PAUSE], "pause", first)
            first = index + 1


class TargetVerdicts:
    """A result's verdicts, by target."""

    def __init__(self, result: Assessment) -> None:
        self._words = result.words
        self._spans = {span.first: span for span in result.spans}
        self.positions = [index for index, word in enumerate(result.words) if word.status != "added"]
        """Where each word of the prompt stands in `result.words`."""

    def __getitem__(self, target: Target) -> TargetUse:
        position = self.positions[target.word]
        word = self._words[position]
        if target.code == "pronounce":
            return TargetUse(sound_outcome(word, next(each for each in skills() if each.id == target.skill)), True)
        if target.code == "pause":
            return TargetUse(dict(pause_outcomes(self._words)).get(position), True)
        if target.code in ("focus", "tune"):
            named = word.focus if target.code == "focus" else word.tune
            return TargetUse(named.outcome if named else None, True)
        if target.code == "stress":
            return TargetUse(_WAS_USED.get(word.stress.verdict), expected=True) if word.stress else TargetUse(None)
        judged = {"reduce": word.reduction, "link": word.liaison, "blend": self._spans.get(position)}[target.code]
        return TargetUse(_WAS_USED.get(judged.verdict), judged.expected) if judged else TargetUse(None)
