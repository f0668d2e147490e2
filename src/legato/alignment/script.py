"""Whether the speech is a reading of the prompt at all. A forced aligner would fit the prompt to anything."""

from dataclasses import dataclass, replace
from math import inf, log2, sqrt

from legato.acoustics.description import Costs, EncoderDescription, EvidenceThresholds
from legato.acoustics.spectra import Matrix
from legato.alignment.aligner import Alignment, align
from legato.alignment.fit import PromptMatch, gop_cost, likeness, match
from legato.alignment.reading import SHORT_TEXT, WIDEST_SEARCH, align_reading, every_word
from legato.text.words import Prompt

SHORT_SENTENCE = range(2, 5)
"""Words. So few are too often like other speech to be taken on their `likeness` alone."""
UNSCRIPTED_IN_STRUGGLE = 30.0
"""A reader who struggles adds many sounds, which should not count against the words."""


@dataclass(frozen=True)
class ScriptFit:
    words: int
    """In the prompt."""
    match: PromptMatch
    likeness: float = 0.0
    """Of an alignment that has every word."""
    chances: float = 1.0
    """How many times as much speech there was to choose this from. The best of many stretches fits better by luck."""

    def is_on_script(self, least: EvidenceThresholds) -> bool:
        found, is_short = self.match, self.words in SHORT_SENTENCE
        luck = least.luck * log2(max(self.chances, 1)) / sqrt(max(found.phones, 1))
        if self.words == 1:
            return self.likeness - luck >= least.least_word_likeness
        is_long = found.phones >= least.long_match_phones
        return (
            found.mutual - luck >= (least.least_short_match if is_short else least.least_match)
            or (is_long and max(found.of_prompt, found.of_speech) >= least.long_match_share)
            or (found.phones >= least.opening_phones and found.of_speech - luck >= least.opening_share)
            or (not is_short and self.likeness - luck >= least.least_likeness)
        )


def script_fit(scores: Matrix, alignment: Alignment, prompt: Prompt, speech_frames: int) -> ScriptFit:
    count = len(prompt.words)
    if not alignment.places:
        return ScriptFit(count, PromptMatch(0, 0, 0))
    found = match(gop_cost(scores, alignment), alignment, prompt, speech_frames)
    is_whole = len(alignment.places) == count <= SHORT_TEXT
    return ScriptFit(count, found, likeness(scores, alignment, speech_frames) if is_whole else 0.0)


def align_struggle(scores: Matrix, prompt: Prompt, costs: Costs) -> Alignment:
    """As a try at every word. It is empty for a prompt that is too short or too long to be judged so."""
    count = len(prompt.words)
    if not SHORT_SENTENCE.stop <= count <= SHORT_TEXT or count * len(scores) > WIDEST_SEARCH:
        return Alignment(())
    return align(scores, prompt, replace(every_word(costs), unscripted=UNSCRIPTED_IN_STRUGGLE), inf)


def align_learner(scores: Matrix, prompt: Prompt, speech_frames: int, encoder: EncoderDescription) -> Alignment:
    """The search skips words that are said very badly. Where that leaves too few, they may all have been tried."""
    found = align_reading(scores, prompt, encoder.costs)
    if script_fit(scores, found, prompt, speech_frames).is_on_script(encoder.evidence):
        return found
    tried = align_struggle(scores, prompt, encoder.costs)
    is_like = script_fit(scores, tried, prompt, speech_frames).likeness >= encoder.evidence.least_likeness
    return tried if is_like else found
