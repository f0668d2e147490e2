"""All that a grader is given of one recording."""

from dataclasses import dataclass

from legato.alignment.speech import AlignedSpeech
from legato.rhythm.intervals import Segment
from legato.scoring.phones import Phones, phone_tables
from legato.scoring.stretches import timing_of


@dataclass(frozen=True)
class Heard:
    """From a TextGrid there is only `timing`."""

    timing: tuple[Segment, ...]
    tables: tuple[Phones, ...] = ()
    completeness: float = 1.0
    """The share of the prompt's words that were said."""


def heard_in(speech: AlignedSpeech) -> Heard:
    tables = tuple(table.compact() for table in phone_tables(speech, with_cepstra=True))
    return Heard(tuple(timing_of(speech)), tables, completeness_of(speech))


def completeness_of(speech: AlignedSpeech) -> float:
    """Of the words that the recording did not lose."""
    return len(speech.alignment.places) / max(len(speech.prompt.words) - len(speech.lost), 1)
