import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from legato.audio import SAMPLE_RATE, Recording, read_audio
from legato.cli import app
from legato.errors import InputError
from legato.files import DATA
from legato.intonation.pitch import STEP, track_pitch
from legato.reports.intonation import median_hz
from legato.voice.psola import reshape
from legato.voice.resynthesis import resynthesise, to_wav


def buzz(hz: float) -> np.ndarray:
    """A second of pulses through a resonance at 700 Hz."""
    pulses, ring = np.diff(np.floor(np.arange(16001) * hz / SAMPLE_RATE)), np.arange(200) / SAMPLE_RATE
    return 0.3 * np.convolve(pulses, np.exp(-400 * ring) * np.sin(2 * np.pi * 700 * ring))[:16000].astype(np.float32)


@given(st.sampled_from([100, 160, 250]), st.floats(0.75, 1.4), st.floats(0.6, 1.5))
def test_pitch_and_length_change_and_the_formant_stays(hz, shift, stretch):
    sources = np.arange(0, 0.99, STEP / stretch)
    output = reshape(buzz(hz), np.full(101, hz, np.float32), sources, np.full(len(sources), hz * shift))
    assert len(output) / SAMPLE_RATE == pytest.approx(stretch, abs=0.03)
    assert np.nanmedian(track_pitch(output).hz) == pytest.approx(hz * shift, rel=0.02)
    strongest = np.abs(np.fft.rfft(output)).argmax() * SAMPLE_RATE / len(output)
    assert strongest == pytest.approx(700, abs=hz * shift)


def test_a_halting_reading_comes_back_fluent_with_its_words_and_register(speech):
    halting = speech.halted("meet", "station", "cup", "train")
    before = speech.assess(halting)
    after = speech.assess(resynthesise(Recording(halting), before))
    assert [word.status for word in after.words] == ["said"] * 16
    assert not any(word.pause and word.pause.fault for word in after.words)
    assert after.scores.fluency > before.scores.fluency + 1
    assert 0.6 < after.delivery.pace.value / after.delivery.pace.native <= 1
    assert median_hz(after.pitch) == pytest.approx(median_hz(before.pitch), rel=0.12)


def test_another_recording_lends_its_timing_and_tune(speech):
    falling = speech.assess(speech.sung((0, 6), (speech.result.duration, -3)))
    slow = speech.slowed(1.5)
    after = speech.assess(resynthesise(Recording(slow), speech.assess(slow), falling))
    assert after.delivery.pace.value == pytest.approx(falling.delivery.pace.value, rel=0.1)
    first, late = (median_hz(after.pitch, word.start, word.end) for word in (after.words[2], after.words[12]))
    assert 12 * np.log2(first / late) == pytest.approx(5.5, abs=2)


def test_a_recording_of_another_text_is_not_imitated(speech):
    other = speech.assess(speech.samples, speech.result.text.replace("coffee", "toffee"))
    with pytest.raises(InputError, match="another text"):
        resynthesise(Recording(speech.samples), speech.result, other)


def run(*arguments):
    return CliRunner().invoke(app, ["resynthesise", *map(str, arguments)])


def test_the_command_writes_a_wav_and_keeps_what_is_the_users(tmp_path):
    audio, text, out = DATA / "example.flac", DATA / "example.txt", tmp_path / "fluent.wav"
    assert run(audio, "--text-file", text, "--like", audio, "--out", out).exit_code == 0
    assert read_audio(out).duration == pytest.approx(read_audio(audio).duration, abs=0.7)
    assert run(out, "--text-file", text, "--out", out).exit_code == 2
    assert run(audio, "--text-file", text, "--out", tmp_path / "fluent.mp3").exit_code == 2
    (silent := tmp_path / "silent.wav").write_bytes(silence := to_wav(np.zeros(SAMPLE_RATE, np.float32)))
    assert run(audio, "--text-file", text, "--out", silent).exit_code == 1
    assert silent.read_bytes() == silence
    refused = run(audio, "--text-file", text, "--like", silent, "--out", tmp_path / "new.wav")
    assert refused.exit_code == 1
    assert "silent.wav cannot be used: no speech" in refused.output
