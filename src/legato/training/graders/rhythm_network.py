"""The deep rhythm network of Kyriakopoulos, Knill & Gales (2019), equations 4 to 11."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from legato.rhythm.intervals import Segment
from legato.scoring.deep_rhythm import KINDS, PADDING, SYMBOLS, WEIGHTS, Inputs, rhythm_inputs
from legato.training.export import export

PHONE_WIDTH, HIDDEN = 8, 16
EMBEDDING = 2 * 2 * HIDDEN
DROPOUT = 0.15
NEVER = -1e4
SHORTEST = 0.05
"""Added to a duration before its logarithm is taken, in the units of the inputs."""


class Attention(nn.Module):
    """Equations 5, 9 and 11, over the last axis but one."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.salience = nn.Sequential(nn.Linear(width, HIDDEN), nn.Tanh(), nn.Linear(HIDDEN, 1, bias=False))

    def forward(self, items: Tensor, present: Tensor | None = None) -> tuple[Tensor, Tensor]:
        salience = self.salience(items)[..., 0]
        weights = (salience if present is None else salience.masked_fill(~present, NEVER)).softmax(-1)
        return (weights[..., None] * items).sum(-2), weights


class IntervalEncoder(nn.Module):
    """The intervals of one kind to one vector."""

    def __init__(self) -> None:
        super().__init__()
        segment = PHONE_WIDTH + 3
        self.phones = nn.Embedding(SYMBOLS, PHONE_WIDTH)
        nn.init.normal_(self.phones.weight, std=0.2)
        self.within = Attention(segment)
        # Two LSTMs and a reversal, since a bidirectional one would read a batch's padding, or need slow packing.
        self.onwards, self.backwards = (nn.LSTM(segment + 2, HIDDEN, batch_first=True) for _ in range(2))
        self.across = Attention(2 * HIDDEN)

    def forward(self, symbols: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """From (batch, intervals, segments). Also the attention that each interval was given."""
        intervals, counted = self.intervals(symbols, values), (symbols[..., 0] != PADDING).long()
        places = torch.ones_like(counted).cumsum(-1) - 1
        mirror = torch.where(counted > 0, counted.sum(-1, keepdim=True) - 1 - places, places)
        later = _reordered(self.backwards(_reordered(intervals, mirror))[0], mirror)
        states = torch.cat([self.onwards(intervals)[0], later], -1)  # Equations 6 and 7.
        pooled, weights = self.across(states, counted > 0)  # Equations 8 and 10.
        return pooled, weights

    def intervals(self, symbols: Tensor, values: Tensor) -> Tensor:
        durations, stresses = values.split(1, -1)
        segments = torch.cat([self.phones(symbols), _scaled(durations), stresses], -1)
        return torch.cat([self.within(segments, symbols != PADDING)[0], _scaled(durations.sum(-2))], -1)  # Equation 4.


class RhythmExtractor(nn.Module):
    width = EMBEDDING

    def __init__(self) -> None:
        super().__init__()
        self.encoders = nn.ModuleDict({kind: IntervalEncoder() for kind in KINDS})

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        answers = [self.encoders[kind](batch[f"{kind}_symbols"], batch[f"{kind}_values"]) for kind in KINDS]
        return torch.cat([pooled for pooled, _ in answers], -1)


class Headed(nn.Module):
    """A feed-forward head over one extractor, or over several, which then learn to complement each other."""

    centre: Tensor
    spread: Tensor

    def __init__(self, extractors: Sequence[nn.Module], width: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(outputs))
        self.register_buffer("spread", torch.tensor(1.0))
        self.extractors = nn.ModuleList(extractors)
        self.head = nn.Sequential(
            nn.Dropout(DROPOUT), nn.Linear(width, 2 * HIDDEN), nn.GELU(), nn.Linear(2 * HIDDEN, outputs)
        )

    def forward(self, batch: dict[str, Tensor]) -> Tensor:
        return self.answer(torch.cat([extractor(batch) for extractor in self.extractors], -1))

    def answer(self, features: Tensor) -> Tensor:
        outputs: Tensor = self.centre + self.spread * self.head(features)
        return outputs


def rhythm_network(outputs: int, seed: int = 0) -> Headed:
    torch.manual_seed(seed)
    return Headed([RhythmExtractor()], EMBEDDING, outputs)


def padded(items: Sequence[Inputs]) -> dict[str, Tensor]:
    """One batch, with zeros after the end of every axis."""
    batch = {}
    for name, first in items[0].items():
        whole = np.zeros((len(items), *np.max([item[name].shape for item in items], axis=0)), first.dtype)
        for row, item in enumerate(items):
            whole[row][tuple(slice(length) for length in item[name].shape)] = item[name]
        batch[name] = torch.from_numpy(whole)
    return batch


def export_rhythm(network: Headed, folder: Path) -> None:
    spoken = [Segment("vowel" if i % 3 else "consonant", i / 10, (i + 1) / 10) for i in range(9)]
    example = {name: torch.from_numpy(values) for name, values in rhythm_inputs(spoken).items()}
    outputs = ["outputs", "embedding", *(f"{kind}_attention" for kind in KINDS)]
    export(_OneStretch(network), example, outputs, folder / WEIGHTS, dict.fromkeys(example, (0, 1)))


class _OneStretch(nn.Module):
    """Its inputs are the symbols and the values of each of `KINDS`."""

    def __init__(self, network: Headed) -> None:
        super().__init__()
        extractor = network.extractors[0]
        assert isinstance(extractor, RhythmExtractor)
        self.network, self.encoders = network, nn.ModuleList(_Unpadded(extractor.encoders[kind]) for kind in KINDS)

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        answers = [encoder(*inputs[2 * row : 2 * row + 2]) for row, encoder in enumerate(self.encoders)]
        embedding = torch.cat([pooled for pooled, _ in answers])
        return self.network.answer(embedding), embedding, *(weights for _, weights in answers)


class _Unpadded(nn.Module):
    """An `IntervalEncoder` for one stretch. With no intervals of padding, its two LSTMs can be a bidirectional one."""

    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        assert isinstance(encoder, IntervalEncoder)
        self.encoder, self.both_ways = encoder, nn.LSTM(encoder.onwards.input_size, HIDDEN, bidirectional=True)
        backwards = {f"{name}_reverse": weights for name, weights in encoder.backwards.state_dict().items()}
        self.both_ways.load_state_dict(encoder.onwards.state_dict() | backwards)

    def forward(self, symbols: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        states = self.both_ways(self.encoder.intervals(symbols, values)[:, None])[0]
        pooled, weights = self.encoder.across(states[:, 0])
        return pooled, weights


def _scaled(durations: Tensor) -> Tensor:
    return torch.cat([(durations + SHORTEST).log(), durations / 3], -1)


def _reordered(sequences: Tensor, order: Tensor) -> Tensor:
    return sequences.gather(1, order[..., None].expand(-1, -1, sequences.shape[-1]))
