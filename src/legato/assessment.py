"""The result of assessing one recording. Times are seconds from the start of the file; an index refers to `words`."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

from legato.errors import InputError
from legato.phonetics.notation import Sound
from legato.phonetics.phones import Seconds
from legato.rhythm.measures import Rhythm
from legato.version import __version__

FORMAT = 1

Status = Literal["ok", "no_speech", "off_script"]
ReductionVerdict = Literal["reduced", "full", "unsure"]
LiaisonVerdict = Literal["linked", "separate", "unsure"]
Slip = Literal["repeat", "false-start", "filler", "other"]
StressVerdict = Literal["right", "misplaced", "unsure"]
LiaisonKind = Literal["consonant-vowel", "glide", "linking-r", "same-consonant", "unreleased-stop", "coalescence"]


@dataclass(frozen=True)
class Phone:
    phone: str
    start: Seconds
    end: Seconds
    score: float | None = None


@dataclass(frozen=True)
class Reduction:
    expected: bool
    probability: float
    verdict: ReductionVerdict
    native_rate: float | None = None
    """How often native readers reduce this word in such a context."""


@dataclass(frozen=True)
class Liaison:
    kind: LiaisonKind
    expected: bool
    probability: float
    verdict: LiaisonVerdict
    native_rate: float | None = None
    """How often native readers link such a pair."""


@dataclass(frozen=True)
class Stress:
    """Syllables are counted from 0, one for each vowel among the word's phones."""

    verdict: StressVerdict
    expected: int
    heard: int
    """The syllable that stood out most."""


@dataclass(frozen=True)
class Word:
    text: str | None
    status: Literal["said", "skipped", "added"]
    start: Seconds | None
    end: Seconds | None
    score: float | None = None
    phones: tuple[Phone, ...] = ()
    reduction: Reduction | None = None
    liaison: Liaison | None = None
    stress: Stress | None = None
    """None for a word of one syllable."""
    slip: Slip | None = None
    """What an added word was."""


@dataclass(frozen=True)
class Span:
    """A form across words, such as *gonna*, over the words `first` to `last`."""

    form: str
    first: int
    last: int
    expected: bool
    probability: float
    verdict: ReductionVerdict


@dataclass(frozen=True)
class Share:
    """Of the sure verdicts, the share that were reduced, or linked, beside what native readers do on that text."""

    judged: int
    share: float
    native_low: float
    native_high: float


@dataclass(frozen=True)
class Shares:
    reduced: Share | None = None
    linked: Share | None = None


@dataclass(frozen=True)
class Advice:
    code: str
    word: int | None
    message: str
    heard: Sound | None = None
    say: Sound | None = None


@dataclass(frozen=True)
class Scores:
    accuracy: float
    fluency: float
    prosody: float
    completeness: float
    total: float


@dataclass(frozen=True)
class Scale:
    """What a grader's values mean, and how far they lay from the marks of speakers whom it had not heard."""

    lowest: float
    highest: float
    levels: tuple[str, ...] = ()
    """For a scale of named levels: the names of the values 0, 1, 2 and so on."""
    speaker_error: float = 0.0
    """The standard deviation of the error that all of a speaker's recordings share."""
    recording_error: float = 0.0
    """That of the error which averages out, for `recording_length` seconds of speech."""
    recording_length: Seconds = 1.0
    reach: float = 1.645
    """How many standard deviations held 90% of the errors."""


@dataclass(frozen=True)
class Grade:
    """The answer of a user's grader, on its own scale. `label` is the nearest level, where the scale has levels."""

    value: float
    label: str | None = None
    scale: Scale | None = None


@dataclass(frozen=True)
class WeighedInterval:
    kind: Literal["vocalic", "consonantal"]
    start: Seconds
    end: Seconds
    attention: float
    """The intervals of one kind share a total of 1."""


@dataclass(frozen=True)
class DeepRhythm:
    """The deep rhythm features, and the intervals, in order of time, that they were pooled from."""

    embedding: tuple[float, ...]
    intervals: tuple[WeighedInterval, ...]


@dataclass(frozen=True, kw_only=True)
class Assessment:
    format: int = FORMAT
    version: str = __version__
    models: dict[str, str] = field(default_factory=dict)
    status: Status
    duration: Seconds
    text: str
    recognised: bool = False
    """No prompt was given, and `text` is what the recogniser heard."""
    words: tuple[Word, ...] = ()
    spans: tuple[Span, ...] = ()
    shares: Shares = Shares()
    rhythm: Rhythm | None = None
    deep_rhythm: DeepRhythm | None = None
    scores: Scores | None = None
    grades: dict[str, Grade] = field(default_factory=dict)
    """Users' graders, by name."""
    l1: dict[str, float] | None = None
    advice: tuple[Advice, ...] = ()
    warnings: tuple[str, ...] = ()

    def to_json(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self)).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> "Assessment":
        """Read a stored result. Fields that this release does not know are ignored; a newer format is refused."""
        try:
            stored = msgspec.json.decode(text, type=_Header).format
            if stored > FORMAT:
                raise InputError(f"this result has format {stored}, and this Legato reads up to {FORMAT}: upgrade it")
            return msgspec.json.decode(text, type=cls)
        except msgspec.DecodeError as error:
            raise InputError(f"this is not a Legato result: {error}") from error


@dataclass(frozen=True)
class _Header:
    format: int
