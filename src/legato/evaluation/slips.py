"""Whether slips and wrong texts are found. The cases are made by editing the prompts and audio of real readings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from legato.assessment import Assessment
from legato.assessor import Assessor
from legato.audio import SAMPLE_RATE, Recording
from legato.corpus.audio import recording_of
from legato.corpus.entry import Entry, speaker_of
from legato.corpus.processing import LeftOut, Progress, no_progress, process_entries
from legato.evaluation.bootstrap import BootstrapEstimate, estimate_mean

Outcomes = Iterator[tuple[str, bool]]


@dataclass(frozen=True)
class Rate:
    cases: int
    share: BootstrapEstimate


@dataclass(frozen=True)
class SlipFigures:
    rates: dict[str, Rate]
    left_out: list[LeftOut]


def measure_slips(entries: Sequence[Entry], assessor: Assessor, progress: Progress = no_progress) -> SlipFigures:
    rng = np.random.default_rng(0)
    texts = sorted({entry.text for entry in entries if entry.text})
    running_words = [word for text in texts for word in text.split()]

    def try_out(entry: Entry) -> list[tuple[str, bool]]:
        recording, outcomes = recording_of(entry), []
        plain = assessor.assess(recording, entry.text)
        outcomes.append(("the right prompt is turned away", plain.status != "ok"))
        if others := [text for text in texts if text != entry.text]:
            wrong = assessor.assess(recording, others[rng.integers(len(others))])
            outcomes.append(("another prompt gives off_script", wrong.status == "off_script"))
        if plain.status == "ok":
            outcomes.append(("a slip is reported in an unedited reading", bool(_slips(plain))))
            if sum(word.status != "added" for word in plain.words) > 2:
                outcomes += _edited_prompts(plain, recording, assessor, running_words, rng)
                outcomes += _edited_audio(plain, recording, assessor, rng)
        return outcomes

    result = process_entries(progress(entries, "Assessing"), try_out)
    cases = defaultdict(list)
    for entry, outcomes in result.done:
        for name, outcome in outcomes:
            cases[name].append((outcome, speaker_of(entry)))
    rates = {name: Rate(len(pairs), estimate_mean(*zip(*pairs, strict=True))) for name, pairs in cases.items()}
    return SlipFigures(rates, result.left_out)


def _edited_prompts(
    plain: Assessment, recording: Recording, assessor: Assessor, running_words: Sequence[str], rng: np.random.Generator
) -> Outcomes:
    words = [word.text or "" for word in plain.words if word.status != "added"]
    at = int(rng.integers(len(words) + 1))
    # Of two equal words side by side, nobody could say which was skipped.
    extra = next(filter(lambda w: w not in words[max(at - 1, 0) : at + 1], map(str, rng.choice(running_words, 20))), "")
    if extra:
        longer = assessor.assess(recording, " ".join([*words[:at], extra, *words[at:]]))
        yield "a word put into the prompt is the one skipped word", _skipped(longer) == [at]
    at = int(rng.integers(len(words)))
    shorter = assessor.assess(recording, " ".join([*words[:at], *words[at + 1 :]]))
    yield "a word taken out of the prompt is added, in its place", ("added", at) in _slips(shorter)


def _edited_audio(plain: Assessment, recording: Recording, assessor: Assessor, rng: np.random.Generator) -> Outcomes:
    words = [word for word in plain.words if word.status != "added"]
    at = int(rng.integers(len(words)))
    if (start := words[at].start) is None or (end := words[at].end) is None:
        return
    before, word, after = np.split(recording.samples, [round(start * SAMPLE_RATE), round(end * SAMPLE_RATE)])
    cut = assessor.assess(Recording(np.concatenate([before, after])), plain.text)
    yield "a word cut from the audio is the one skipped word", _skipped(cut) == [at]
    twice = assessor.assess(Recording(np.concatenate([before, word, word, after])), plain.text)
    yield "a word doubled in the audio is added", bool({("added", at), ("added", at + 1)} & _slips(twice))
    yield "  and is called a repeat", any(word.slip == "repeat" for word in twice.words)


def _slips(result: Assessment) -> set[tuple[str, int]]:
    """Each slip's status, and how many of the prompt's words come before it."""
    before = np.cumsum([0, *(word.status != "added" for word in result.words)]).tolist()
    return {(word.status, count) for word, count in zip(result.words, before, strict=False) if word.status != "said"}


def _skipped(result: Assessment) -> list[int]:
    return [index for status, index in _slips(result) if status == "skipped"]
