"""An hour with its transcript, against six minutes: time, memory, and whether the words keep their places.

    python benchmarks/long_recording.py corpora/librispeech

The corpus's recordings are joined end to end. A word's reference time is the one that it gets in its own recording.
"""

import sys
import tempfile
import wave
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from processes import run
from processor import processor

from legato import Assessment, Assessor
from legato.audio import SAMPLE_RATE, read_audio
from legato.corpus.layouts import read_corpus

MINUTES = 6, 60
TOLERANCE = 0.1


def times(result: Assessment) -> Iterator[tuple[float, float]]:
    """NaN for a word that was not placed, so that it is near nothing."""
    for word in result.words:
        if word.status != "added":
            yield (np.nan, np.nan) if word.start is None or word.end is None else (word.start, word.end)


def join(corpus: Path, minutes: float, audio: Path, text: Path) -> np.ndarray:
    """Writes the two files, and returns each word's start and end."""
    assessor, reference, lines = Assessor(threads=1), [], []
    with wave.open(str(audio), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for entry in read_corpus(corpus):
            if (offset := file.tell() / SAMPLE_RATE) >= 60 * minutes:
                break
            recording = read_audio(entry.audio)
            if (alone := assessor.assess(recording, entry.text)).status == "ok":
                reference += [(start + offset, end + offset) for start, end in times(alone)]
                lines.append(entry.text)
                file.writeframes((recording.samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    text.write_text("\n".join(lines), "utf-8")
    return np.array(reference)


def main(corpus: Path) -> None:
    print(f"On one core of {processor()}.")
    for minutes in MINUTES:
        with tempfile.TemporaryDirectory() as folder:
            audio, text = Path(folder, "long.wav"), Path(folder, "long.txt")
            reference = join(corpus, minutes, audio, text)
            done = run([sys.executable, "-m", "legato", "assess", audio, "--text-file", text, "--format", "json"], [0])
        result = Assessment.from_json(done.output)
        near = (np.abs(np.array(list(times(result))) - reference) <= TOLERANCE + 1e-6).all(axis=1)
        print(
            f"{result.duration / 60:.0f} min, {len(near)} words: {near.mean():.1%} with both ends within 100 ms; "
            f"{done.seconds:.1f} s, or {60 * done.seconds / result.duration:.2f} s a minute; {done.peak_mib:.0f} MiB"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
