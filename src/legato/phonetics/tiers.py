"""Labelled stretches of time, as a TextGrid holds them."""

from dataclasses import dataclass

from legato.phonetics.phones import Seconds


@dataclass(frozen=True)
class Interval:
    start: Seconds
    end: Seconds
    label: str


@dataclass(frozen=True)
class Tier:
    name: str
    intervals: tuple[Interval, ...]
