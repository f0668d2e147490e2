"""Letter to sound: a pronunciation, with stress, for a word that the dictionary lacks.

A bidirectional LSTM reads the letters. Each letter then gives a *sound* of zero to two phones, chosen in the light of
the sounds before it, and a beam search keeps the pronunciations that have one primary stress.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from legato.files import DATA
from legato.text.lexicon import PHONES, Phones

FILE_NAME = "spelling.npz"
LETTERS = "'abcdefghijklmnopqrstuvwxyz"
LAYERS = 2
BEAM_WIDTH = 6
RIVAL_ODDS = 0.3
"""A second pronunciation is offered if it is at least this likely, beside the first."""

Array = NDArray[np.float32]


class History(NamedTuple):
    """What the network is told of the sounds so far. Each field is a row of the weights of that name, 0 for none."""

    last_sound: int = 0
    sound_before: int = 0
    last_vowel: int = 0
    has_stress: int = 0

    def then(self, index: int, sound: Phones) -> "History":
        vowels = [phone for phone in sound if phone[-1].isdigit()]
        return History(
            index + 1,
            self.last_sound,
            PHONES.index(vowels[-1]) + 1 if vowels else self.last_vowel,
            self.has_stress or int(_is_stressed(sound)),
        )


class _Guess(NamedTuple):
    log_probability: float
    phones: Phones
    history: History


@dataclass(frozen=True)
class G2pModel:
    sounds: tuple[Phones, ...]
    is_stressed: NDArray[np.bool_]
    weights: Mapping[str, Array]

    @classmethod
    def read(cls, file: IO[bytes]) -> "G2pModel":
        with np.load(file, allow_pickle=False) as stored:
            sounds = tuple(tuple(str(sound).split()) for sound in stored["sounds"])
            weights = {name: stored[name].astype(np.float32) for name in stored.files if name != "sounds"}
        return cls(sounds, np.array([_is_stressed(sound) for sound in sounds]), weights)

    def pronounce(self, spelling: str) -> tuple[Phones, ...]:
        """One or two pronunciations, the likelier first; none if no character is in `LETTERS`."""
        letters = [LETTERS.index(letter) for letter in spelling if letter in LETTERS]
        if not letters:
            return ()
        beam = [_Guess(0.0, (), History())]
        for context in self._encode(letters):
            beam = self._extend(beam, context)
        odds: dict[Phones, float] = {}
        for guess in [guess for guess in beam if guess.history.has_stress] or beam:
            if guess.phones:
                share = math.exp(guess.log_probability - beam[0].log_probability)
                odds[guess.phones] = odds.get(guess.phones, 0.0) + share
        ranked = sorted(odds, key=odds.__getitem__, reverse=True)
        return tuple(phones for phones in ranked[:2] if odds[phones] >= RIVAL_ODDS * odds[ranked[0]])

    def _encode(self, letters: list[int]) -> Array:
        states = self.weights["letter.weight"][letters]
        for layer in range(LAYERS):
            backward = self._lstm(states[::-1], f"l{layer}_reverse")[::-1]
            states = np.hstack([self._lstm(states, f"l{layer}"), backward])
        return states @ self.weights["context.weight"].T + self.weights["context.bias"]

    def _lstm(self, inputs: Array, name: str) -> Array:
        input_weight, state_weight, input_bias, state_bias = (
            self.weights[f"lstm.{part}_{name}"] for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = np.zeros(state_weight.shape[1], np.float32)
        states = []
        for driven in np.ascontiguousarray(inputs) @ input_weight.T + input_bias + state_bias:
            gates = (driven + state_weight @ state).reshape(4, -1)
            admit, keep, _, emit = 0.5 + 0.5 * np.tanh(gates / 2)  # The sigmoid, in a form that cannot overflow.
            cell = keep * cell + admit * np.tanh(gates[2])
            state = emit * np.tanh(cell)
            states.append(state)
        return np.stack(states)

    def _extend(self, beam: list[_Guess], context: Array) -> list[_Guess]:
        histories = np.array([guess.history for guess in beam])
        hidden = context + sum(
            self.weights[f"history.{name}.weight"][rows]
            for name, rows in zip(History._fields, histories.T, strict=True)
        )
        scores = np.maximum(hidden, 0) @ self.weights["sound.weight"].T + self.weights["sound.bias"]
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        scores += np.array([[guess.log_probability] for guess in beam])
        scores[np.outer([bool(guess.history.has_stress) for guess in beam], self.is_stressed)] = -np.inf
        extended = []
        for best in np.argsort(-scores, axis=None)[:BEAM_WIDTH]:
            row, index = divmod(int(best), len(self.sounds))
            guess, sound = beam[row], self.sounds[index]
            extended.append(_Guess(float(scores[row, index]), guess.phones + sound, guess.history.then(index, sound)))
        return extended


@lru_cache(maxsize=4096)
def predict(spelling: str) -> tuple[Phones, ...]:
    """The packaged model's pronunciations of a lower-case spelling.

    >>> predict("blick")[0]
    ('B', 'L', 'IH1', 'K')
    """
    return _packaged().pronounce(spelling)


@cache
def _packaged() -> G2pModel:
    with (DATA / FILE_NAME).open("rb") as file:
        return G2pModel.read(file)


def _is_stressed(sound: Phones) -> bool:
    return any(phone.endswith("1") for phone in sound)
