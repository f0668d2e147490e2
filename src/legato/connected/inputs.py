"""What each kind of detector is shown of a site. Training and use share these functions."""

from collections.abc import Callable
from functools import cache
from typing import Literal

import numpy as np

from legato.acoustics.spectra import DB_PER_UNIT, MEL_BANDS, Matrix
from legato.alignment.speech import AlignedSpeech
from legato.connected.cues import measure_cues, network_odds
from legato.connected.sites import Site

DetectorKind = Literal["network", "cnn", "attention", "transformer"]
Inputs = dict[str, np.ndarray]

MFCCS, MFCC_STEPS = 40, 25
"""Half a second, in steps of 20 ms."""
STATE_STEPS = 10
"""200 ms around the vowel, or around the start of the second word."""
_STEPS, _FRAMES = np.arange(STATE_STEPS) - STATE_STEPS // 2, np.arange(2 * STATE_STEPS)


def network_inputs(speech: AlignedSpeech, sites: list[Site]) -> Inputs:
    return {"odds": np.array([network_odds(speech, site) for site in sites], np.float32)}


def mfcc_inputs(speech: AlignedSpeech, sites: list[Site]) -> Inputs:
    """As in §4.2: the site from its start, cut or padded with zeros to a fixed length."""
    padded = np.zeros((len(sites), MFCC_STEPS, MFCCS), np.float32)
    for row, site in zip(padded, sites, strict=True):
        mel = speech.frames.spectra[site.start : site.end : 2, :MEL_BANDS][:MFCC_STEPS]
        row[: len(mel)] = mel @ _cosines() * (DB_PER_UNIT / 20)
    return {"mfcc": padded}


def state_inputs(speech: AlignedSpeech, sites: list[Site]) -> Inputs:
    """The encoder's states, the detail of the two frames under each, and where each lies in the site."""
    centres = [(sum(site.focus) // 2 if site.kind is None else site.focus[1] - 1) for site in sites]
    steps = np.array([(centre + 1) // 2 for centre in centres], np.intp)[:, None] + _STEPS
    frames = 2 * steps[:, :1] + _FRAMES
    bounds = np.array([((site.start, site.end), site.focus) for site in sites]).reshape(-1, 1, 2, 2)
    roles = (frames[:, :, None] >= bounds[..., 0]) & (frames[:, :, None] < bounds[..., 1])
    detail = speech.frames.spectra.take(frames, axis=0, mode="clip")[:, :, MEL_BANDS:]
    return {
        "states": speech.frames.frozen.take(steps, axis=0, mode="clip").astype(np.float32),
        "detail": detail.reshape(len(sites), STATE_STEPS, -1).astype(np.float32),
        "roles": roles.reshape(len(sites), STATE_STEPS, 4).astype(np.float32),
        "cues": measure_cues(speech, sites),
    }


INPUTS: dict[DetectorKind, Callable[[AlignedSpeech, list[Site]], Inputs]] = {
    "network": network_inputs,
    "cnn": mfcc_inputs,
    "attention": mfcc_inputs,
    "transformer": state_inputs,
}


@cache
def _cosines() -> Matrix:
    """The orthonormal DCT-II, bands by coefficients."""
    basis = np.cos(np.outer(np.arange(MEL_BANDS) + 0.5, np.arange(MFCCS)) * np.pi / MEL_BANDS) * np.sqrt(2 / MEL_BANDS)
    basis[:, 0] /= np.sqrt(2)
    return basis.astype(np.float32)
