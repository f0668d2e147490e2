"""A search through some words of the prompt that may end anywhere, even inside a word. Times are in frames."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from legato.acoustics.description import Costs
from legato.acoustics.sounds import ANY_SPEECH, STATES_PER_PHONE
from legato.acoustics.spectra import Matrix
from legato.alignment.fit import NO_LIKENESS
from legato.alignment.network import NO_WORD, build_network
from legato.alignment.search import best_path
from legato.text.words import Prompt

WORDS = 40
BEAM = 250.0


class PassedWord(NamedTuple):
    """A word that the best path went through to its end. `word` is its index in the whole prompt."""

    word: int
    end: int
    credits: tuple[float, ...]
    """For each phone, from 0 for no likeness to 1 for a perfect fit, as in `alignment.fit`."""


class LivePassage:
    def __init__(self, prompt: Prompt, first: int, costs: Costs, free_start: bool = False) -> None:
        """With `free_start`, the reader is as likely to be at any of its words as at the first."""
        self.first = first
        costs = replace(costs, early_stop=0.0, skip_more=0.0 if free_start else costs.skip_more)
        network = build_network(prompt.part(first, first + WORDS), costs)
        self._labels = network.labels
        self._ends_word = np.isfinite(network.graph.final_cost)[network.graph.target]
        self._graph = network.graph._replace(final_cost=np.zeros_like(network.graph.final_cost))

    def search(self, scores: Matrix) -> list[PassedWord]:
        by_sound = scores.reshape(len(scores), -1, STATES_PER_PHONE).max(axis=2)
        gop_costs = by_sound[:, :ANY_SPEECH].max(axis=1, keepdims=True) - by_sound
        passed: list[PassedWord] = []
        credits: list[float] = []
        start = 0
        for arc, end in best_path(scores, self._graph, BEAM)[0].tolist():
            label = self._labels[arc]
            if label.word != NO_WORD and label.phone:
                credits.append(max(1 - float(gop_costs[start:end, self._graph.sound[arc]].mean()) / NO_LIKENESS, 0))
                if self._ends_word[arc]:
                    passed.append(PassedWord(self.first + label.word, end, tuple(credits)))
                    credits = []
            start = end
        return passed
