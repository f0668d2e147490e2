"""What was said when."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.description import Costs
from legato.acoustics.sounds import ANY_SPEECH, SILENCE
from legato.acoustics.spectra import Matrix
from legato.alignment.network import NO_WORD, build_network
from legato.alignment.search import best_path
from legato.text.words import Prompt

BEAM = 250.0


class AlignedPhone(NamedTuple):
    """One sound, from frame `start` up to frame `end`. `phone` is empty unless it is a phone of the prompt."""

    start: int
    end: int
    sound: int
    word: int = NO_WORD
    phone: str = ""
    weak: bool = False
    blended: bool = False
    contracted: bool = False
    """Part of two typed words that were said as one. The clitic's phones are `weak`, and its host's are not."""


@dataclass(frozen=True)
class Alignment:
    """Segments that follow each other without a gap. A word's glottal onset belongs to it."""

    segments: tuple[AlignedPhone, ...]

    @cached_property
    def places(self) -> dict[int, range]:
        """For each word that was said, the indices of its segments."""
        places: dict[int, range] = {}
        for index, segment in enumerate(self.segments):
            if segment.word != NO_WORD:
                places[segment.word] = range(places[segment.word].start if segment.word in places else index, index + 1)
        return places

    @cached_property
    def columns(self) -> NDArray[np.intp]:
        """Three rows: the segments' starts, ends and sounds."""
        return np.array([segment[:3] for segment in self.segments], np.intp).reshape(-1, 3).T

    @cached_property
    def is_phone(self) -> NDArray[np.bool_]:
        return np.array([bool(segment.phone) for segment in self.segments], bool)

    def phones(self, word: int) -> list[AlignedPhone]:
        return [self.segments[index] for index in self.places[word] if self.segments[index].phone]

    def is_contracted(self, word: int) -> bool:
        return word in self.places and self.segments[self.places[word][-1]].contracted


def align(scores: Matrix, prompt: Prompt, costs: Costs, beam: float = BEAM, around: int | None = None) -> Alignment:
    """The best path through the prompt's network. It is empty where the costs allow no path."""
    network = build_network(prompt, costs, around)
    path, _ = best_path(scores, network.graph, beam)
    segments: list[AlignedPhone] = []
    start = 0
    for arc, end in path.tolist():
        segment = AlignedPhone(start, end, int(network.graph.sound[arc]), *network.labels[arc])
        if segment.word == NO_WORD and segment.sound != SILENCE:
            goes_on = segments and segments[-1].sound == ANY_SPEECH
            segment = AlignedPhone(segments.pop().start if goes_on else start, end, ANY_SPEECH)
        segments.append(segment)
        start = end
    return Alignment(tuple(segments))


def moved(alignment: Alignment, frames: int, words: Sequence[int]) -> list[AlignedPhone]:
    """The segments of an excerpt that starts after so many frames. `words` has each word's index in the whole."""
    return [
        s._replace(start=s.start + frames, end=s.end + frames, word=NO_WORD if s.word == NO_WORD else words[s.word])
        for s in alignment.segments
    ]
