"""A stretch of aligned speech as a table with a row for each phone. Every grade is computed from such tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from legato.acoustics.sounds import ANY_SPEECH, GLOTTAL, SOUNDS, STATES_PER_PHONE
from legato.acoustics.spectra import FRAME
from legato.alignment import aligner
from legato.alignment.speech import AlignedSpeech, seconds
from legato.phonetics.phones import Seconds
from legato.rhythm.intervals import Segment
from legato.scoring.allowances import PHRASE_PAUSE, excused, may_be_stressed
from legato.scoring.cues import GOODNESS, VOICE, Spans, cepstral_moments, goodness, voice
from legato.scoring.stretches import segment_of, word_stretches

TEXT = ("word_first", "word_last", "weak", "function_word", "unstressed", "main_stress", "phrase_last")
CUES = (*GOODNESS, *VOICE, *TEXT)
COLUMN = {name: column for column, name in enumerate(CUES)}


@dataclass(frozen=True)
class Phones:
    words: NDArray[np.int64]
    """Indices into the prompt."""
    sounds: NDArray[np.int64]
    cues: NDArray[np.float32]
    """In the order of `CUES`."""
    posteriors: NDArray[np.float16]
    """The mean probability of every sound."""
    recognised: NDArray[np.float16]
    """The recogniser's log probability of every sound."""
    frozen: NDArray[np.float16]
    tuned: NDArray[np.float16]
    """The means of the encoder's two kinds of state."""
    cepstra: NDArray[np.float16]
    """Phones by (mean, mean square) by coefficients."""
    excused: NDArray[np.bool_]
    may_be_stressed: NDArray[np.bool_]
    spoken: tuple[Segment, ...]
    """The phones, and each hesitation as a pause: silence or added speech, less what the end of a phrase allows."""
    added: int
    """How many times the speaker said something that the prompt does not hold."""

    def __len__(self) -> int:
        return len(self.sounds)

    def cue(self, name: str) -> NDArray[np.float32]:
        return self.cues[:, COLUMN[name]]

    @property
    def states(self) -> NDArray[np.float16]:
        return np.hstack([self.frozen, self.tuned])

    @property
    def in_word(self) -> NDArray[np.float32]:
        """Words by phones: 1 where the phone is the word's."""
        return (np.unique(self.words)[:, None] == self.words).astype(np.float32)


def phone_tables(speech: AlignedSpeech) -> Iterator[Phones]:
    """One stretch at a time, so that a long recording needs no more memory than a short one."""
    places = speech.alignment.places
    stretches = word_stretches(speech)
    for number, words in enumerate(stretches):
        first = places[stretches[number - 1][-1]].stop if number else 0
        stop = places[words[-1]].stop if number + 1 < len(stretches) else len(speech.alignment.segments)
        yield _table(speech, words, range(first, stop))


def _table(speech: AlignedSpeech, words: Sequence[int], place: range) -> Phones:
    by_word = [speech.alignment.phones(word) for word in words]
    said = list(chain.from_iterable(by_word))
    spans = Spans(np.array([segment.start for segment in said]), np.array([segment.end for segment in said]))
    sounds = np.array([segment.sound for segment in said])
    frames = speech.frames
    heard = frames.probabilities[spans.frames].reshape(-1, len(SOUNDS), STATES_PER_PHONE) @ np.ones(
        STATES_PER_PHONE, np.float32
    )
    spectra = frames.spectra[spans.frames].astype(np.float32)
    logits = spans.mean(frames.phones[spans.frames].astype(np.float32))
    fits = goodness(heard, sounds, spans)
    gop_costs = iter(fits[:, GOODNESS.index("gop_cost")].tolist())
    allowed, stressable, text = [], [], []
    for word, phones in zip(words, by_word, strict=True):
        allowed += excused(speech, word, phones, sum(next(gop_costs) for _ in phones) / len(phones))
        stressable += may_be_stressed(speech.prompt.words[word], [segment.phone for segment in phones])
        text += _text_cues(speech, word, phones)
    return Phones(
        np.array([segment.word for segment in said]),
        sounds,
        np.hstack([fits, voice(spectra, sounds, spans), np.array(text)], dtype=np.float32),
        spans.mean(heard).astype(np.float16),
        (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).astype(np.float16),
        spans.mean_of_pairs(frames.frozen).astype(np.float16),
        spans.mean_of_pairs(frames.tuned).astype(np.float16),
        cepstral_moments(spectra, spans),
        np.array(allowed),
        np.array(stressable),
        tuple(_with_hesitations(speech, place)),
        sum(added for added, _ in groupby(speech.alignment.segments[index].sound == ANY_SPEECH for index in place)),
    )


def _text_cues(speech: AlignedSpeech, word: int, phones: Sequence[aligner.AlignedPhone]) -> list[tuple[bool, ...]]:
    typed = speech.prompt.words[word]
    return [
        (
            *(row == 0, row == len(phones) - 1, segment.weak, typed.has_weak_form),
            *(segment.phone.endswith("0"), segment.phone.endswith("1"), typed.ends_phrase),
        )
        for row, segment in enumerate(phones)
    ]


def _with_hesitations(speech: AlignedSpeech, place: range) -> Iterator[Segment]:
    segments = speech.alignment.segments
    previous = segments[place.start - 1] if place.start else None
    added: Seconds = 0.0
    for index in place:
        segment = segments[index]
        if not segment.phone:
            added += (segment.end - segment.start) * FRAME * (segment.sound == ANY_SPEECH)
            continue
        start = segments[index - 1].start if index and segments[index - 1].sound == GLOTTAL else segment.start
        if previous is not None:
            gap = (start - previous.end) * FRAME
            if previous.word != segment.word and speech.prompt.words[previous.word].ends_phrase:
                # Between two stretches, the speaker may rest for as long as they like.
                gap = max(gap - PHRASE_PAUSE if previous is not segments[place.start - 1] else 0.0, added)
            if gap >= FRAME / 2:
                yield Segment("pause", round(seconds(start) - gap, 2), seconds(start))
        yield segment_of(segment.phone, seconds(start), seconds(segment.end))
        previous, added = segment, 0.0
