import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legato.audio import SAMPLE_RATE
from legato.intonation import pitch
from legato.intonation.pitch import STEP, track_pitch


def vowel(hz: np.ndarray, lowest_hz: float = 0) -> np.ndarray:
    """Harmonics of a pitch that is given for each sample, under one formant."""
    phase = 2 * np.pi * np.cumsum(hz) / SAMPLE_RATE
    waves = (
        np.sin(n * phase) * (n * hz > lowest_hz) * (n * hz < 4000) / (1 + ((n * hz - 600) / 300) ** 2)
        for n in range(1, 30)
    )
    return (0.1 * sum(waves)).astype(np.float32)


@given(st.floats(75, 480), st.floats(-0.5, 0.5), st.sampled_from([0, 300]))
def test_a_glide_is_followed_from_a_bass_to_a_child_and_over_a_telephone(start, octaves, lowest_hz):
    hz = start * 2 ** np.linspace(0, abs(octaves), 8000)[:: 1 if octaves > 0 else -1]
    found = track_pitch(vowel(hz, lowest_hz)).hz
    assert found[4:46] == pytest.approx(hz[::160][4:46], rel=0.03)


@pytest.mark.parametrize("size", [0, 1, 159, 16000])
@pytest.mark.parametrize("level", [0, 0.1])
def test_noise_and_silence_have_no_voice(size, level):
    samples = np.random.default_rng(0).normal(0, level, size).astype(np.float32)
    assert np.isnan(track_pitch(samples).hz).all()


@given(st.floats(-20, 0))
def test_the_level_follows_the_sound(decibels):
    samples = vowel(np.full(16000, 200.0)) * np.repeat([1, 10 ** (decibels / 20)], 8000).astype(np.float32)
    level = track_pitch(samples).level
    assert level[3:47] == pytest.approx(0, abs=0.01)
    assert level[53:97] == pytest.approx(decibels, abs=0.01)


def test_pulses_that_alternate_as_in_creak_do_not_drop_the_pitch_an_octave():
    samples = vowel(np.full(16000, 200.0))
    samples[12000:] *= np.tile(np.repeat([1.0, 0.3], 80), 25).astype(np.float32)
    assert np.nanmin(track_pitch(samples).hz) > 190


def test_frames_outside_the_speech_have_no_voice():
    speech = np.arange(101) * STEP < 0.5
    found = track_pitch(vowel(np.full(16000, 120.0)), speech).hz
    assert np.isfinite(found[3:50]).all()
    assert np.isnan(found[50:]).all()


def test_the_chunks_of_a_long_recording_leave_no_seam(monkeypatch):
    samples = vowel(np.linspace(100, 200, 16000))
    whole = track_pitch(samples).hz
    monkeypatch.setattr(pitch, "CHUNK", 17)
    assert track_pitch(samples).hz == pytest.approx(whole, rel=1e-3, nan_ok=True)
