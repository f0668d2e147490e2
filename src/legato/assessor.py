"""The way through: a recording and its prompt to an `Assessment`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from legato.acoustics.frames import Frames
from legato.advice.faults import decide_faults
from legato.advice.points import advise
from legato.alignment.evidence import Evidence, has_speech
from legato.alignment.fit import speaking
from legato.alignment.recordings import align_all, the_reading, with_boundaries
from legato.alignment.speech import AlignedSpeech
from legato.alignment.transcript import list_words
from legato.alignment.withholding import for_its_sound
from legato.assessment import Assessment
from legato.audio import Recording, Samples, Source, read_array, read_audio
from legato.connected.verdicts import Judge, judge_blends, judge_liaisons, judge_reductions, shares_of
from legato.errors import InputError
from legato.intonation.analysis import with_intonation
from legato.lockstep import Steps, alone
from legato.models import EncodingCache, Models
from legato.phonetics.accents import DEFAULT_ACCENT, Accent, checked_accent
from legato.pronunciation.insertions import find_insertions
from legato.pronunciation.rivals import find_rivals
from legato.pronunciation.verdicts import judge_phones
from legato.recognition import Recogniser, require
from legato.rhythm.intervals import Pauses
from legato.rhythm.measures import measure_rhythm
from legato.runtime import PROVIDERS, Device
from legato.scoring.delivery import with_delivery_scores
from legato.scoring.heard import completeness_of
from legato.scoring.phones import phone_tables
from legato.scoring.stretches import timing_of
from legato.streaming import Stream
from legato.text import read_prompt
from legato.text.words import Prompt


class Assessor:
    """Keeps the models loaded. One may be shared between threads.

    `models` are folders that `legato train` wrote. `l1_model` is one of first languages: without it, none is guessed.
    `recogniser` is the Whisper model, by name or folder, that finds the words where no text is given.
    `accent` is the one that is taught, `us` or `gb`. Either is accepted from the speaker.
    `threads` limits the cores that one assessment uses.
    """

    def __init__(
        self,
        models: Sequence[str | Path] = (),
        l1_model: str | Path | None = None,
        *,
        accent: Accent = DEFAULT_ACCENT,
        pauses: Pauses = "exclude",
        recogniser: str | Path | None = None,
        threads: int | None = None,
        device: Device = "cpu",
    ) -> None:
        if pauses not in ("exclude", "join"):
            raise ValueError(f"pauses must be 'exclude' or 'join', not {pauses!r}")
        if device not in PROVIDERS:
            raise ValueError(f"device must be 'cpu' or 'cuda', not {device!r}")
        self.accent = checked_accent(accent)
        self.pauses = pauses
        l1_folder = None if l1_model is None else Path(l1_model)
        self.models = Models([Path(folder) for folder in models], l1_folder, threads, device)
        self.recogniser = Recogniser(recogniser, threads)

    def assess(
        self,
        audio: Source | Recording | np.ndarray,
        text: str | None = None,
        *,
        sample_rate: int | None = None,
        alignment: str | Path | None = None,
        accent: Accent | None = None,
        recognised: bool = False,
    ) -> Assessment:
        """`audio` is a path, a file's bytes, a binary file, or an array of floats or int16 with its `sample_rate`.

        `alignment` is a TextGrid whose boundaries replace ours.
        Without `text`, the words are recognised. `accent` replaces the assessor's own, for this recording.
        `recognised` says that `text` came from a recogniser, so that the recording is judged as free speech.
        Raises `InputError` for an input that cannot be used.
        """
        accent = self.accent if accent is None else checked_accent(accent)
        return alone(self.in_steps(_recording(audio, sample_rate), text, alignment, accent, recognised))

    def in_steps(
        self,
        recording: Recording,
        text: str | None,
        alignment: str | Path | None,
        accent: Accent,
        recognised: bool = False,
    ) -> Steps[Assessment]:
        """`assess`, for a batch to run in lockstep."""
        speech = yield from self._align(recording, text, alignment, recognised)
        yield None
        recognised = recognised or text is None
        evidence = Evidence(speech, aligned_by_user=alignment is not None, gaps=recording.gaps, recognised=recognised)
        recogniser = {"recogniser": self.recogniser.name} if text is None and speech.prompt.words else {}
        result = Assessment(
            models=self.models.fingerprints | recogniser,
            status=evidence.status,
            duration=round(recording.duration, 3),
            text=speech.prompt.text,
            recognised=recognised,
            accent=accent,
            warnings=(
                *recording.warnings,
                *speech.prompt.warnings,
                *speech.warnings * (evidence.status == "ok"),
                *evidence.warnings,
            ),
        )
        yield None
        return (yield from self._measure(result, speech, evidence)) if result.status == "ok" else result

    def stream(self, text: str, *, sample_rate: int, accent: Accent | None = None) -> Stream:
        """Follow a reading of `text` as its sound comes."""
        assess = partial(self.assess, text=text, sample_rate=sample_rate, accent=checked_accent(accent or self.accent))
        return Stream(read_prompt(text), sample_rate, self.models.acoustic, assess)

    def align(
        self,
        audio: Source | Recording,
        text: str | None = None,
        *,
        alignment: str | Path | None = None,
        recognised: bool = False,
    ) -> AlignedSpeech:
        """The first half of `assess`: what was said when."""
        return alone(self._align(audio, text, alignment, recognised))

    def _align(
        self, audio: Source | Recording, text: str | None, alignment: str | Path | None, recognised: bool
    ) -> Steps[AlignedSpeech]:
        prompt = None if text is None else read_prompt(text)
        if prompt is None:
            if alignment is not None:
                raise InputError(f"{alignment}: an alignment needs the text that was read")
            require()
        recording = _recording(audio)
        yield None
        samples, frames = recording.samples, self._encode(recording.samples)
        yield None
        speech = align_all(
            samples, frames, prompt or self._recognise(samples, frames), self.models.acoustic.description
        )
        yield None
        if alignment is not None:
            return with_boundaries(speech, Path(alignment), self._encode)
        # A recognised text is all that was said, so there is nothing around it, and nothing is missing from it.
        return speech if recognised or prompt is None else the_reading(speech, recording, prompt, self._encode)

    def _encode(self, samples: Samples) -> Frames:
        return self.models.acoustic.encode(samples)

    def _recognise(self, samples: Samples, frames: Frames) -> Prompt:
        """Whisper invents text over silence, so it is asked only where there is speech."""
        text = self.recogniser.recognise(samples, speaking(frames.probabilities)) if has_speech(frames) else ""
        return read_prompt(text) if text else Prompt("", ())

    def _measure(self, result: Assessment, speech: AlignedSpeech, evidence: Evidence) -> Steps[Assessment]:
        models, encodings = self.models, EncodingCache(self.models, speech)
        weak, links = (Judge(d, encodings.speech_for(d), evidence.supports) for d in (models.reduction, models.liaison))
        reductions = judge_reductions(weak, speech)
        yield None
        liaisons = judge_liaisons(links)
        yield None
        spans = judge_blends(speech, evidence.supports)
        rhythm = measure_rhythm(timing_of(speech), self.pauses)
        yield None
        # Where there was no prompt, nothing can have been left out of it.
        grading = models.grader.grade(phone_tables(speech), 1.0 if result.recognised else completeness_of(speech))
        yield None
        # A recogniser mishears words, so its text is no ground for faulting a sound.
        sounds, clear = models.pronunciation, evidence.is_clear
        rivals = {} if result.recognised else find_rivals(speech, sounds, clear, result.accent)
        inserted = {} if result.recognised else find_insertions(speech, sounds.shortest_insertion, clear)
        yield None
        words, position = list_words(speech, reductions, liaisons, rivals, inserted, grading.marks, result.accent)
        words, habits = judge_phones(words, sounds)
        result = replace(
            result,
            words=words,
            spans=tuple(replace(span, first=position[span.first], last=position[span.last]) for span in spans),
            habits=habits,
            shares=shares_of(words),
            rhythm=rhythm,
            deep_rhythm=grading.deep_rhythm,
            scores=grading.scores,
            grades=encodings.grades() if grading.scores else {},
            l1=encodings.first_language() if grading.scores else None,
        )
        result = for_its_sound(result, evidence)
        yield None
        result = with_intonation(result, speech.prompt, speech.samples, models.intonation)
        yield None
        result = with_delivery_scores(decide_faults(result, speech.prompt), models.intonation.limits)
        return result if evidence.unscored else replace(result, advice=advise(result, speech.prompt))


def _recording(audio: Source | Recording | np.ndarray, sample_rate: int | None = None) -> Recording:
    if isinstance(audio, np.ndarray):
        return read_array(audio, sample_rate)
    is_file = hasattr(audio, "read")
    if not (isinstance(audio, Recording | str | os.PathLike | bytes | bytearray | memoryview) or is_file):
        raise InputError(f"audio must be a path, bytes, a binary file or a NumPy array, and not {type(audio).__name__}")
    if sample_rate is not None:
        raise InputError("sample_rate is only for a NumPy array; np.frombuffer makes one of raw samples")
    return audio if isinstance(audio, Recording) else read_audio(audio)
