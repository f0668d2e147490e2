"""A prompt as a network of all the ways to say it: the extended recognition network of Chen et al. (2022, §4.1).

Each word offers its readings, strong forms and weak forms, and neighbours offer their blends and contractions. A pause
may come between words, and a glottal onset before a word's first vowel. At a cost, words may be skipped, a first try at
a word or other unscripted speech may come between them, and the reading may stop early. A word of an aside,
such as a speaker's label, may be passed over at no cost.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from legato.acoustics.description import Costs
from legato.acoustics.sounds import ANY_SPEECH, GLOTTAL, SILENCE, sound_of
from legato.alignment.search import Graph
from legato.phonetics.phones import is_vowel
from legato.text.words import Contraction, Form, Prompt, Reading

FORCED = Costs(skip=math.inf, unscripted=math.inf, early_stop=math.inf)
"""For a recording that is known to hold the prompt and nothing else. It suits any encoder: no cost of it is fitted."""

NO_WORD = -1
SHORTEST_FALSE_START = 2
"""Phones."""


class Label(NamedTuple):
    """What an arc stands for. `phone` is empty for a pause, a glottal onset and unscripted speech."""

    word: int
    phone: str = ""
    weak: bool = False
    blended: bool = False
    contracted: bool = False


@dataclass(frozen=True)
class Network:
    graph: Graph
    labels: tuple[Label, ...]


def build_network(prompt: Prompt, costs: Costs, around: int | None = None) -> Network:
    """`around` is a further sound, which may come before and after the prompt at no cost."""
    builder = _Builder(costs)
    blends = {blend.first: blend for blend in prompt.blends}
    contractions = {contraction.first: contraction for contraction in prompt.contractions}
    arrivals: dict[int, list[_Arc]] = {}
    skipping: list[_Arc] = []
    for index, word in enumerate(prompt.words):
        start = builder.between_words([*arrivals.pop(index, []), *skipping], NO_WORD)
        builder.final[start] = costs.early_stop
        # A lane beside the words makes a skipped line cost little more than a skipped word.
        lane = builder.node([builder.jump(start, costs.skip), *builder.continued(skipping, costs.skip_more)])
        skipping = [builder.jump(lane, 0.0)]
        onset = builder.after_first_try(start, word.citation) if costs.unscripted < math.inf else start
        if word.aside:
            arrivals.setdefault(index + 1, []).append(builder.jump(start, 0.0))
        for rank, reading in enumerate(word.readings):
            ends = builder.reading(onset, reading, index, costs.other_reading if rank else 0.0)
            arrivals.setdefault(index + 1, []).extend(ends)
        if blend := blends.get(index):
            for form in blend.forms:
                labels = [
                    Label(index + i, phone, weak=True, blended=True) for i, part in enumerate(form) for phone in part
                ]
                arrivals.setdefault(blend.last + 1, []).append(builder.chain(start, labels, costs.blend))
        if contraction := contractions.get(index):
            ways = _contracted(prompt, contraction)
            arrivals.setdefault(index + 2, []).extend(builder.alternatives(onset, ways, costs.blend))
    builder.final[builder.between_words([*arrivals.get(len(prompt.words), []), *skipping], NO_WORD)] = 0.0
    if around is not None:
        for node in (0, len(builder.final) - 1):
            builder.arc(node, around, 0.0, Label(NO_WORD), node)
    return builder.finish()


def _audibly_distinct(forms: Sequence[Form]) -> Iterable[Form]:
    """The search does not hear stress. Of forms that differ in nothing else, it is offered only the likeliest."""
    distinct: dict[tuple[int, ...], Form] = {}
    for form in forms:
        distinct.setdefault((form.weak, *map(sound_of, form.phones)), form)
    return distinct.values()


def _contracted(prompt: Prompt, contraction: Contraction) -> list[list[Label]]:
    """A host that has changed its shape, as *do* has in *don't*, counts as blended."""
    unchanged = {form.phones for form in prompt.words[contraction.host].readings[0][0].forms if not form.weak}
    return [
        [
            Label(word, phone, word == contraction.clitic, word == contraction.host and part not in unchanged, True)
            for word, part in enumerate(form, contraction.first)
            for phone in part
        ]
        for form in contraction.forms
    ]


@dataclass(slots=True)
class _Arc:
    """A jump where `sound` is None. Its target is set when the node that it leads to is made."""

    source: int
    sound: int | None
    cost: float
    label: Label
    target: int = -1


class _Builder:
    def __init__(self, costs: Costs) -> None:
        self.costs = costs
        self.arcs: list[_Arc] = []
        self.final: list[float] = []

    def node(self, arrivals: Sequence[_Arc]) -> int:
        for arc in arrivals:
            arc.target = len(self.final)
        self.final.append(math.inf)
        return len(self.final) - 1

    def arc(self, source: int, sound: int | None, cost: float, label: Label, target: int = -1) -> _Arc:
        self.arcs.append(_Arc(source, sound, cost, label, target))
        return self.arcs[-1]

    def jump(self, source: int, cost: float) -> _Arc:
        return self.arc(source, None, cost, Label(NO_WORD))

    def continued(self, jumps: Sequence[_Arc], cost: float) -> list[_Arc]:
        return [self.jump(jump.source, cost) for jump in jumps]

    def between_words(self, arrivals: Sequence[_Arc], word: int) -> int:
        """A node where the speaker may pause. `word` is the typed word that it lies inside, if any."""
        node = self.node(arrivals)
        self.arc(node, SILENCE, self.costs.pause, Label(word), node)
        if word == NO_WORD:
            self.arc(node, ANY_SPEECH, self.costs.unscripted, Label(word), node)
        return node

    def chain(self, source: int, labels: Sequence[Label], cost: float) -> _Arc:
        arc = self.arc(source, sound_of(labels[0].phone), cost, labels[0])
        for label in labels[1:]:
            arc = self.arc(self.node([arc]), sound_of(label.phone), 0.0, label)
        return arc

    def after_first_try(self, start: int, phones: Sequence[str]) -> int:
        """The node where the word itself begins, whether or not a try at it came first."""
        arrivals = [self.jump(start, 0.0)]
        arc = self.arc(start, sound_of(phones[0]), self.costs.first_try, Label(NO_WORD))
        for count, phone in enumerate(phones[1:], 1):
            node = self.node([arc])
            if count >= SHORTEST_FALSE_START:
                arrivals.append(self.arc(node, SILENCE, self.costs.pause, Label(NO_WORD)))
            arc = self.arc(node, sound_of(phone), 0.0, Label(NO_WORD))
        onset = self.node([*arrivals, arc])
        self.arc(onset, SILENCE, self.costs.pause, Label(NO_WORD), onset)
        return onset

    def reading(self, start: int, reading: Reading, word: int, cost: float) -> list[_Arc]:
        ends: list[_Arc] = []
        for token in reading:
            if ends:
                start, cost = self.between_words(ends, word), 0.0
            ways = [[Label(word, phone, form.weak) for phone in form.phones] for form in _audibly_distinct(token.forms)]
            ends = self.alternatives(start, ways, cost)
        return ends

    def alternatives(self, start: int, ways: Sequence[Sequence[Label]], cost: float) -> list[_Arc]:
        """The last arc of each way. Those that open with a vowel may have a glottal onset."""
        onset = start
        if any(is_vowel(way[0].phone) for way in ways):
            glottal = self.arc(start, GLOTTAL, self.costs.glottal_onset, Label(ways[0][0].word))
            onset = self.node([glottal, self.jump(start, 0.0)])
        return [self.chain(onset if is_vowel(way[0].phone) else start, way, cost) for way in ways]

    def finish(self) -> Network:
        possible = sorted((arc for arc in self.arcs if arc.cost < math.inf), key=lambda arc: arc.source)
        arcs, jumps = ([arc for arc in possible if (arc.sound is None) == jump] for jump in (False, True))
        nodes = np.arange(len(self.final) + 1)
        graph = Graph(
            np.searchsorted([arc.source for arc in arcs], nodes).astype(np.uint32),
            np.array([arc.sound for arc in arcs], np.uint32),
            np.array([arc.target for arc in arcs], np.uint32),
            np.array([arc.cost for arc in arcs], np.float64),
            np.searchsorted([jump.source for jump in jumps], nodes).astype(np.uint32),
            np.array([jump.target for jump in jumps], np.uint32),
            np.array([jump.cost for jump in jumps], np.float64),
            np.array(self.final, np.float64),
        )
        return Network(graph, tuple(arc.label for arc in arcs))
