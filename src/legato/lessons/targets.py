"""Targets: the places in a text where a skill can be shown, and what was heard at each."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from legato.assessment import Assessment
from legato.connected.sites import liaison_kind
from legato.connected.verdicts import may_weaken
from legato.lessons.course import RHYTHM, STRESS, Skill, skill_of_form
from legato.phonetics.phones import is_vowel
from legato.text.words import Prompt

_WAS_USED = {
    **dict.fromkeys(("reduced", "linked", "right"), True),
    **dict.fromkeys(("full", "separate", "misplaced"), False),
}


class Target(NamedTuple):
    skill: str
    code: Literal["reduce", "link", "blend", "stress"]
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
    is_rhythm = RHYTHM in skill.forms
    return [
        target for target in find_targets(prompt) if target.skill == skill.id or (is_rhythm and target.code == "reduce")
    ]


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
        if target.code == "stress":
            return TargetUse(_WAS_USED.get(word.stress.verdict), expected=True) if word.stress else TargetUse(None)
        judged = {"reduce": word.reduction, "link": word.liaison, "blend": self._spans.get(position)}[target.code]
        return TargetUse(_WAS_USED.get(judged.verdict), judged.expected) if judged else TargetUse(None)
