"""The model voice as the page needs it: fetched on request, and timed by the aligner that times the learner."""

import io
import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from fastapi import HTTPException
from huggingface_hub.utils.tqdm import tqdm

from legato.app.limits import VOICE_CHARACTERS
from legato.assessment import Assessment
from legato.assessor import Assessor
from legato.audio import Recording
from legato.errors import InputError
from legato.reports.pages.sound import to_mp3
from legato.text import read_prompt
from legato.voice import DEFAULT_VOICE, Voice
from legato.voice.files import is_downloaded, voice_files

Manner = Literal["fluent", "words"]

SLOW = 0.6
CACHED_READINGS = 128
"""Readings kept in memory, so that a class hears the same one and it is made once."""


@dataclass(frozen=True)
class VoiceState:
    stage: Literal["absent", "downloading", "ready", "failed"]
    share: float = 0
    message: str = ""


@dataclass(frozen=True)
class ModelReading:
    mp3: bytes
    result: Assessment | None
    """Only for fluent speech at normal speed."""


class ModelVoice:
    def __init__(self, assessor: Assessor, folder: Path | None = None) -> None:
        self._assessor = assessor
        self._voice = Voice(folder=folder) if folder else None
        self._loading = threading.Lock()
        self.state = VoiceState("ready" if folder or is_downloaded(DEFAULT_VOICE) else "absent")
        self.read = lru_cache(CACHED_READINGS)(self._read)

    def start_download(self) -> None:
        if self.state.stage in ("absent", "failed"):
            self.state = VoiceState("downloading")
            threading.Thread(target=self._download, daemon=True).start()

    def _download(self) -> None:
        voice = self

        class Progress(tqdm):
            def __init__(self, **settings: Any) -> None:
                super().__init__(**settings | {"disable": False, "file": io.StringIO()})

            def display(self, *_: Any, **__: Any) -> None:
                voice.state = VoiceState("downloading", self.n / self.total if self.total else 0)

        try:
            voice_files(DEFAULT_VOICE, progress=Progress)
        except InputError as error:
            self.state = VoiceState("failed", message=f"{error}.")
        else:
            self.state = VoiceState("ready")

    def _read(self, text: str, manner: Manner, slow: bool) -> ModelReading:
        if len(text) > VOICE_CHARACTERS:
            raise InputError(f"The model voice reads at most {VOICE_CHARACTERS:,} characters.")
        if self.state.stage != "ready":
            raise HTTPException(409, "The model voice has not been downloaded.")
        with self._loading:
            voice = self._voice = self._voice or Voice()
        say = voice.fluently if manner == "fluent" else voice.word_by_word
        samples = say(read_prompt(text), SLOW if slow else 1.0)
        is_timed = manner == "fluent" and not slow
        return ModelReading(to_mp3(samples), self._assessor.assess(Recording(samples), text) if is_timed else None)
