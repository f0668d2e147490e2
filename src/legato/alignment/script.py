"""Whether the speech is a reading of the prompt at all. A forced aligner would fit the prompt to anything."""

from dataclasses import dataclass, replace
from math import inf, log2, sqrt

from legato.acoustics.description import Costs, EncoderDescription, EvidenceThresholds
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import Alignment, align, moved
from legato.alignment.fit import PromptMatch, frames_of_speech, gop_cost, likeness, match
from legato.alignment.reading import SHORT_TEXT, WIDEST_SEARCH, align_reading, could_hold, every_word
from legato.text.words import Prompt

SHORT_SENTENCE = range(2, 5)
"""Words. So few are often like other speech by chance, and have thresholds of their own."""
UNSCRIPTED_IN_STRUGGLE = 30.0
"""A reader who struggles adds many sounds, which should not count against the words."""


@dataclass(frozen=True)
class ScriptFit:
    words: int
    """In the prompt."""
    match: PromptMatch
    likeness: float = -inf
    """Of an alignment that has every word."""
    gop_cost: float = 0.0
    """Of all of that alignment, for each frame of speech."""
    chances: float = 1.0
    """How many times as much speech there was to choose this from. The best of many stretches fits better by luck."""

    def resemblance(self, gop_weight: float) -> float:
        """A poor reader's sounds are unlike the prompt's, but hardly more like any others. Another text's are."""
        return self.likeness - gop_weight * self.gop_cost

    def resembles(self, least: EvidenceThresholds) -> bool:
        wanted = least.least_short_likeness if self.words in SHORT_SENTENCE else least.least_likeness
        return self.resemblance(least.gop_weight) - self._luck(least) >= wanted

    def is_on_script(self, least: EvidenceThresholds) -> bool:
        found, is_short = self.match, self.words in SHORT_SENTENCE
        luck = self._luck(least)
        if self.words == 1:
            return self.likeness - luck >= least.least_word_likeness
        is_long = found.phones >= least.long_match_phones
        return (
            found.mutual - luck >= (least.least_short_match if is_short else least.least_match)
            or (is_long and max(found.of_prompt, found.of_speech) >= least.long_match_share)
            or (found.phones >= least.opening_phones and found.of_speech - luck >= least.opening_share)
            or self.resembles(least)
        )

    def _luck(self, least: EvidenceThresholds) -> float:
        return least.luck * log2(max(self.chances, 1)) / sqrt(max(self.match.phones, 1))


def script_fit(scores: Matrix, alignment: Alignment, prompt: Prompt, speech_frames: int) -> ScriptFit:
    count = len(prompt.words)
    if not alignment.places:
        return ScriptFit(count, PromptMatch(0, 0, 0))
    gop_costs = gop_cost(scores, alignment)
    found = match(gop_costs, alignment, prompt, speech_frames)
    if not len(alignment.places) == count <= SHORT_TEXT:
        return ScriptFit(count, found)
    cost = float(gop_costs.sum()) / max(frames_of_speech(scores), 1)
    return ScriptFit(count, found, likeness(scores, gop_costs, alignment, speech_frames), cost)


def reading_fit(
    scores: Matrix, alignment: Alignment, prompt: Prompt, speech_frames: int, encoder: EncoderDescription
) -> ScriptFit:
    """With the likeness of a try at every word, where that is the greater."""
    own, tried = (
        script_fit(scores, each, prompt, speech_frames)
        for each in (alignment, _align_struggle(scores, prompt, encoder.costs))
    )
    return replace(max(own, tried, key=lambda fit: fit.resemblance(encoder.evidence.gop_weight)), match=own.match)


def is_a_reading(
    scores: Matrix, alignment: Alignment, prompt: Prompt, speech_frames: int, encoder: EncoderDescription
) -> bool:
    """Most readings match well enough, and are spared a second search."""
    if not alignment.places:
        return False
    if matches(scores, alignment, prompt, speech_frames, encoder.evidence):
        return True
    return reading_fit(scores, alignment, prompt, speech_frames, encoder).is_on_script(encoder.evidence)


def align_learner(scores: Matrix, prompt: Prompt, speech_frames: int, encoder: EncoderDescription) -> Alignment:
    """The search skips words that are said very badly. Where that leaves too few, each is taken as tried.

    A word is still skipped if there was no time to try it in.
    """
    found = align_reading(scores, prompt, encoder.costs)
    if len(found.places) == len(prompt.words) or matches(scores, found, prompt, speech_frames, encoder.evidence):
        return found
    tried = _align_struggle(scores, prompt, encoder.costs)
    if not script_fit(scores, tried, prompt, speech_frames).resembles(encoder.evidence):
        return found
    kept = [
        index
        for index, word in enumerate(prompt.words)
        if index in found.places or could_hold(sum(phone.end - phone.start for phone in tried.phones(index)), [word])
    ]
    if len(kept) in (0, len(prompt.words)):
        return tried
    rest = align(scores, Prompt("", tuple(prompt.words[index] for index in kept)), _struggling(encoder.costs), inf)
    return Alignment(tuple(moved(rest, 0, kept)))


def matches(
    scores: Matrix, alignment: Alignment, prompt: Prompt, speech_frames: int, least: EvidenceThresholds
) -> bool:
    if not alignment.places:
        return False
    return ScriptFit(
        len(prompt.words), match(gop_cost(scores, alignment), alignment, prompt, speech_frames)
    ).is_on_script(least)


def _align_struggle(scores: Matrix, prompt: Prompt, costs: Costs) -> Alignment:
    """As a try at every word. It is empty for a prompt that is too short or too long to be judged so."""
    count = len(prompt.words)
    if not SHORT_SENTENCE.start <= count <= SHORT_TEXT or count * len(scores) > WIDEST_SEARCH:
        return Alignment(())
    return align(scores, prompt, _struggling(costs), inf)


def _struggling(costs: Costs) -> Costs:
    return replace(every_word(costs), unscripted=UNSCRIPTED_IN_STRUGGLE)
