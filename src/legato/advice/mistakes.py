"""A phone that was said wrongly, placed in the form that is taught, and what a teacher says about it."""

from dataclasses import dataclass

from legato.advice.contrasts import CLOSURES, PALM, comparison, comparison_with_none, how_to_say, sound_name
from legato.advice.forms import aligned_phones, full_form, written
from legato.advice.passage import Passage, ordinal
from legato.phonetics.accents import Accent
from legato.phonetics.counterparts import counterparts
from legato.phonetics.notation import Phones, Sound, notate
from legato.phonetics.phones import STOPS, WEAK_VOWELS, is_vowel, unstressed
from legato.phonetics.respelling import sounds_rude

SCHWA = "AH0"


@dataclass(frozen=True)
class Mistake:
    taught: Phones
    place: int
    heard: str | None
    """None where it is not known, or nothing was said."""
    is_missing: bool
    accent: Accent

    @property
    def phone(self) -> str:
        phone = self.taught[self.place]
        return phone if phone in WEAK_VOWELS else unstressed(phone)

    @property
    def sound(self) -> str:
        """As the contrasts name it."""
        return PALM if self.phone == "AA" and self._has_silent_r else self.phone

    @property
    def ends_word(self) -> bool:
        return self.place > 0 and not any(map(is_vowel, self.taught[self.place :]))

    @property
    def is_full_vowel(self) -> bool:
        """In a weak syllable. Which vowel it is follows the spelling, so they are all one mistake."""
        return self.sound in WEAK_VOWELS and self.heard is not None and is_vowel(self.heard)

    @property
    def pattern(self) -> str:
        return "full vowel" if self.is_full_vowel else f"{self.phone} {'dropped' if self.is_missing else self.heard}"

    @property
    def name(self) -> str:
        return sound_name(self.sound, self.accent)

    def finding(self, quoted: str) -> str:
        """What was heard, with no full stop."""
        if self.is_missing:
            is_last = self.place == len(self.taught) - 1
            return f"The {self.name} sound {'at the end of' if is_last else 'in'} {quoted} was not heard"
        if self.heard is None:
            return f"The {self.name} sound in {quoted} was not clear"
        other = sound_name(self.heard, self.accent)
        if not self.is_full_vowel:
            return f"In {quoted}, the {self.name} sound was more like {other}"
        before, count = sum(map(is_vowel, self.taught[: self.place])), sum(map(is_vowel, self.taught))
        syllable = f"The {ordinal(before)} syllable of {quoted}" if count > 1 else quoted
        return f"{syllable} should be weak, but had a full vowel, like {other}"

    def remedy(self) -> str:
        if self.is_missing and self.ends_word and self.sound in STOPS:
            how = f"{CLOSURES[self.sound]} to finish the word, then let go softly, with no vowel after it."
        else:
            how = how_to_say(self.sound, self.heard, self.accent, ends_word=self.ends_word)
        if self.is_missing and not is_vowel(self.phone):
            return f"{how} {comparison_with_none(self.sound)}"
        return f"{how} {comparison(self.sound, self.heard, ends_word=self.ends_word)}"

    def as_heard(self) -> Sound | None:
        """The word with this one change, or the sound alone if that would make a rude word."""
        if self.heard is None and not self.is_missing:
            return None
        new: Phones = () if self.heard is None else (self._with_stress(self.heard),)
        phones = (*self.taught[: self.place], *new, *self.taught[self.place + 1 + self._has_silent_r :])
        if sounds_rude(phones, self.accent) or not phones:
            return notate(new, self.accent, lone_stress=False) if new else None
        # A flap would hide a t that was said for another sound.
        return notate(phones, self.accent) if self.heard == "T" else written(phones, self.accent)

    def as_taught(self) -> Sound:
        return notate(self.taught, self.accent) if self.sound == "T" else written(self.taught, self.accent)

    @property
    def _has_silent_r(self) -> bool:
        return self.accent == "gb" and _is_silent_r(self.taught, self.place + 1)

    def _with_stress(self, heard: str) -> str:
        own = self.taught[self.place]
        if heard[-1].isdigit() or not is_vowel(heard):
            return heard
        return heard + "1" if own.endswith("1") else heard


def mistake_at(passage: Passage, index: int, row: int, heard: str | None, *, is_missing: bool) -> Mistake | None:
    """`row` counts the word's aligned phones. None if the form that is taught has no such sound to teach."""
    aligned, word, accent = aligned_phones(passage.words[index]), passage.typed[index], passage.accent
    if not aligned:
        return None
    is_weak = word.has_weak_form and not any(phone.endswith("1") for phone in aligned)
    taught = aligned if is_weak else full_form(passage, index)
    place = _place_in(taught, aligned, row)
    if place is None or (accent == "gb" and _is_silent_r(taught, place)):
        return None
    mistake = Mistake(taught, place, heard, is_missing, accent)
    return None if heard == mistake.phone or (mistake.is_full_vowel and heard in WEAK_VOWELS) else mistake


def _place_in(taught: Phones, aligned: Phones, row: int) -> int | None:
    place = counterparts(aligned, taught)[row]
    return place if place is not None and is_vowel(taught[place]) == is_vowel(aligned[row]) else None


def _is_silent_r(phones: Phones, place: int) -> bool:
    """In British speech."""
    return phones[place : place + 1] == ("R",) and not any(map(is_vowel, phones[place + 1 : place + 2]))
