"""Whether a recording can support a result, and a verdict. A forced aligner would fit the prompt to anything."""

from functools import cached_property
from math import sqrt

from legato.acoustics.frames import Frames
from legato.acoustics.quality import clipped_share, contrast
from legato.acoustics.spectra import Matrix
from legato.alignment.fit import gop_cost, match, speaking
from legato.alignment.speech import AlignedSpeech
from legato.assessment import Status

LEAST_SPEECH = 10
"""Frames."""
LEAST_MATCH = 0.38
"""The geometric mean of the shares of the prompt and of the speech that match each other."""
LONG_MATCH_PHONES, LONG_MATCH_SHARE = 20, 0.55
"""A match this long needs only one of the shares: the start of a passage, or a passage amid other talk."""
OPENING_PHONES, OPENING_SHARE = 7, 0.7
"""A shorter one will do if it accounts for nearly all of the speech: a reading that stops after a few words."""
WORST_GOP_COST = 3.0
"""The mean misfit at a site beyond which other sounds were said there, and neither verdict would be true."""
LEAST_CONTRAST_DB = 10.0
MOST_CLIPPED = 0.75
"""Past either of these, about one sure verdict in twenty would be the reverse of the clean recording's."""
NOTEWORTHY_SHARE = 0.2
"""Of the speech."""

HINTS: dict[Status, str] = {
    "no_speech": "Check that the right microphone is chosen and not muted, and speak close to it.",
    "off_script": "Check that this text belongs to this recording, and that it is read in English.",
}
MUDDY = "Noise or echo hides the detail, so verdicts are unsure and scores rough: record closer, in a quiet room."
DISTORTED = "The recording is distorted, so verdicts are unsure and scores rough: lower the microphone's level."


def has_speech(frames: Frames) -> bool:
    return speaking(frames.probabilities).sum() >= LEAST_SPEECH


class Evidence:
    def __init__(self, speech: AlignedSpeech, aligned_by_user: bool = False) -> None:
        self._speech = speech
        self._speaking = speaking(speech.frames.probabilities)
        self._aligned_by_user = aligned_by_user

    @cached_property
    def status(self) -> Status:
        speech = self._speech
        if not has_speech(speech.frames) or not speech.prompt.words:
            return "no_speech"
        if self._aligned_by_user:
            return "ok"
        if not speech.alignment.places:
            return "off_script"
        found = match(self._misfit, speech.alignment, speech.prompt, int(self._speaking.sum()))
        is_long = found.phones >= LONG_MATCH_PHONES and max(found.of_prompt, found.of_speech) >= LONG_MATCH_SHARE
        is_opening = found.phones >= OPENING_PHONES and found.of_speech >= OPENING_SHARE
        is_alike = sqrt(found.of_prompt * found.of_speech) >= LEAST_MATCH
        return "ok" if is_alike or is_long or is_opening else "off_script"

    @property
    def warnings(self) -> tuple[str, ...]:
        hints = [HINTS[self.status]] if self.status != "ok" else []
        if self.status != "no_speech":
            if (self._contrast[self._speaking] < LEAST_CONTRAST_DB).mean() >= NOTEWORTHY_SHARE:
                hints.append(MUDDY)
            if self._is_distorted:
                hints.append(DISTORTED)
        return tuple(hints)

    def supports(self, start: int, end: int) -> bool:
        """Whether a verdict on these frames can be true."""
        is_clear = self._contrast[start] >= LEAST_CONTRAST_DB and not self._is_distorted
        return bool(is_clear and self._misfit[start:end].mean() <= WORST_GOP_COST)

    @cached_property
    def _misfit(self) -> Matrix:
        return gop_cost(self._speech.scores, self._speech.alignment)

    @cached_property
    def _contrast(self) -> Matrix:
        return contrast(self._speech.frames.spectra, self._speaking)

    @cached_property
    def _is_distorted(self) -> bool:
        return clipped_share(self._speech.samples, self._speaking) > MOST_CLIPPED
