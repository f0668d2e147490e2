"""The cues of a phone, against their definitions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legato.acoustics.sounds import SOUNDS, STATES, sound_of
from legato.acoustics.spectra import PERIODICITY, PITCH, SPECTRUM_SIZE
from legato.scoring.cues import FLOOR, GOODNESS, LOUDNESS_BANDS, VOICE, Spans, goodness, voice

NASALS, WEAK = ([SOUNDS.index(name) for name in names.split()] for names in ("M N NG", "AH0 IH0 ER0"))


@given(st.integers(0, 99), st.integers(0, 5), st.integers(1, 12))
def test_goodness_follows_its_definitions(seed, start, length):
    states = np.random.default_rng(seed).dirichlet(np.full(STATES, 0.05), 20).astype(np.float32)
    [fits], [posteriors] = goodness(states, np.array([start]), np.array([start + length]), np.array([sound_of("N")]))
    heard = states[start : start + length].reshape(length, len(SOUNDS), -1).sum(axis=2, dtype=float)
    own = heard[:, sound_of("N")]
    assert posteriors == pytest.approx(heard.mean(axis=0), abs=1e-5)
    assert dict(zip(GOODNESS, fits, strict=True)) == pytest.approx(
        {
            "gop": np.log(own + FLOOR).mean(),
            "log_probability": np.log(own.mean() + FLOOR),
            "probability": own.mean(),
            "peak": own.max(),
            "gop_cost": np.log((heard.max(axis=1) + FLOOR) / (own + FLOOR)).mean(),
            "manner": heard[:, NASALS].sum() / length,
            "entropy": -(heard * np.log(heard + FLOOR)).sum() / length,
            "silence": heard[:, SOUNDS.index("silence")].mean(),
            "weakness": heard[:, WEAK].sum() / length,
        },
        abs=1e-4,
    )


def test_the_voice_of_a_worked_example():
    """An s of two frames and a vowel of four, one of which has an octave error. The median pitch is 1.375."""
    spectra = np.zeros((6, SPECTRUM_SIZE), np.float16)
    spectra[:, PERIODICITY], spectra[:, PITCH] = (0, 0, 1, 1, 1, 1), (3, 3, 1, 1.25, 2.5, 1.5)
    spectra[:, LOUDNESS_BANDS] = np.array([-1, 0, 1, 2, 3, 2])[:, None]
    cues = voice(spectra, np.array([sound_of("S"), sound_of("AA1")]), Spans(np.array([3, 9]), np.array([5, 13])))
    assert dict(zip(VOICE, cues.T.tolist(), strict=True)) == {
        "periodicity": [0, 1],
        "pitch": [-0.375, (-0.375 - 0.125 + 0 + 0.125) / 4],
        "pitch_slope": [0, 0.5],
        "loudness": [-2.5, 0],
        "peak_loudness": [-2, 1],
        "length": pytest.approx(np.log([0.02, 0.04])),
        "relative_length": pytest.approx([-np.log(2) / 2, np.log(2) / 2]),
    }
