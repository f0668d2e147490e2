"""A user's own boundaries, from a TextGrid, in place of the search's."""

import math
from bisect import bisect_right
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from legato.acoustics.sounds import ANY_SPEECH, GLOTTAL, SILENCE, sound_of
from legato.acoustics.spectra import FRAME, Matrix
from legato.alignment.aligner import AlignedPhone, Alignment, align
from legato.alignment.network import FORCED, NO_WORD
from legato.errors import InputError
from legato.phonetics.labels import GLOTTAL_STOP, HUSH, PAUSES, UNKNOWN, english_sounds
from legato.phonetics.phones import Seconds, is_vowel
from legato.rhythm.intervals import ROUNDING_GAP
from legato.text.words import Prompt, PromptWord
from legato.textgrid import Interval, Tier, find_tier, read_textgrid

OVERRUN: Seconds = 0.25
"""Phones may end this far past the audio, since decoders differ on a file's length."""
LONG_TEXT = 2000
"""Words. Beyond this, matching starts from the rarer ones, or it would take minutes."""
MOST_ADDED = 10
"""Words that a tier may add before one that it spells another way."""
UNKNOWN_WORD_MARKS = ("<", "[")
"""An aligner writes `<unk>` or `[bracketed]` for a word that its dictionary lacks."""
WITHIN_A_WORD = replace(FORCED, pause=math.inf)


class _GivenPhone(NamedTuple):
    interval: Interval
    sound: int
    word: int = NO_WORD
    phone: str = ""


def match_words(typed: list[list[str]], tier: Tier) -> dict[int, Interval]:
    """Each typed word's stretch of a word tier. A word is given as its spellings: as typed, and as it may be spoken.

    The tier may split a word (`twenty`, `one`), differ in case and punctuation, and leave words out or add some.
    """
    spelt = [{_letters(spelling) for spelling in spellings} for spellings in typed]
    # Some tiers mark a pause with "pause" or "silence", and a prompt may hold those words.
    pauses = PAUSES.difference(*spelt)
    intervals = [i for i in tier.intervals if i.label.lower() not in pauses and _letters(i.label)]
    theirs = [_letters(interval.label) for interval in intervals]
    ours = [_letters(spellings[0]) for spellings in typed]
    found: dict[int, Interval] = {}
    for _, first, stop, start, end in SequenceMatcher(None, ours, theirs, len(ours) > LONG_TEXT).get_opcodes():
        for index in range(first, stop):
            one_each = stop - index == end - start
            if one_each and intervals[start].label.startswith(UNKNOWN_WORD_MARKS):
                run = range(start, start + 1)
            else:
                run = _spelling_out(spelt[index], theirs, range(start, end))
            if run:
                found[index] = Interval(intervals[run[0]].start, intervals[run[-1]].end, typed[index][0])
            start = run.stop if run else start + one_each
    return found


def spellings_of(prompt: Prompt) -> list[list[str]]:
    return [[word.text, *("".join(t.spelling for t in reading) for reading in word.readings)] for word in prompt.words]


def read_alignment(path: Path, prompt: Prompt, frames: int, scores: Matrix) -> Alignment:
    """Boundaries are rounded to frames. A phone belongs to the word that holds its middle.

    A word whose phones the file does not give is aligned between its own boundaries, by the search's `scores`.
    """
    tiers = read_textgrid(path)
    try:
        words = sorted(match_words(spellings_of(prompt), find_tier(tiers, "words")).items())
        if 2 * len(words) < len(prompt.words):
            raise InputError(f"its words are not the prompt's: only {len(words)} of {len(prompt.words)} match")
        sounds = [] if len(tiers) == 1 else english_sounds(find_tier(tiers, "phones"))
        end = max((interval.end for interval in (*sounds, *dict(words).values())), default=0)
        if end > frames * FRAME + OVERRUN:
            raise InputError(f"its labels run to {end:.2f} s, past the end of the recording")
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    owned = _with_missing_phones(_owned(sounds, words, prompt), words, prompt, scores)
    return Alignment(tuple(_in_frames(owned, frames)))


def _owned(sounds: list[Interval], words: list[tuple[int, Interval]], prompt: Prompt) -> list[_GivenPhone]:
    owned: list[_GivenPhone] = []
    for sound, following in zip_longest(sounds, sounds[1:]):
        word, last = _word_at(sound, words), owned[-1] if owned else None
        if sound.label == HUSH:
            if last and _touch(last.interval, sound):
                owned[-1] = last._replace(interval=replace(last.interval, end=sound.end))
            continue
        if sound.label == GLOTTAL_STOP:
            before_vowel = following is not None and is_vowel(following.label) and _touch(sound, following)
            onset_of = _word_at(following, words) if before_vowel else NO_WORD
            for_t = word != NO_WORD and last and last.word == word and "T" in prompt.words[word].citation
            if onset_of != NO_WORD and not for_t:
                owned.append(_GivenPhone(sound, GLOTTAL, onset_of))
                continue
            sound = replace(sound, label="T")  # As in "button" and "that".
        if word == NO_WORD or sound.label == UNKNOWN:
            owned.append(_GivenPhone(sound, ANY_SPEECH))
        else:
            owned.append(_GivenPhone(sound, sound_of(sound.label), word, sound.label))
    return owned


def _with_missing_phones(
    owned: list[_GivenPhone], words: list[tuple[int, Interval]], prompt: Prompt, scores: Matrix
) -> list[_GivenPhone]:
    """Without them, a word that an aligner's dictionary lacked would be reported as skipped."""
    given = {sound.word for sound in owned if sound.phone}
    found: list[_GivenPhone] = []
    for index, interval in words:
        first, last = max(round(interval.start / FRAME), 0), round(interval.end / FRAME)
        if index not in given and len(heard := scores[first : max(last, first)]):
            word = prompt.words[index]
            segments = align(heard, Prompt(word.text, (word,)), WITHIN_A_WORD).segments
            # A word may be too short for the search, which gives each phone several frames.
            for start, end, sound, _, phone, *_ in segments or _evenly(word, len(heard)):
                found.append(
                    _GivenPhone(Interval((first + start) * FRAME, (first + end) * FRAME, ""), sound, index, phone)
                )
    filled = {sound.word for sound in found}
    kept = [sound for sound in owned if _word_at(sound.interval, words) not in filled]
    spans = dict(words)
    # By its middle, a word keeps its turn even where a neighbour's phone reaches across it.
    return sorted(
        [*kept, *found], key=lambda sound: _middle(spans[sound.word] if sound.word in filled else sound.interval)
    )


def _evenly(word: PromptWord, frames: int) -> list[AlignedPhone]:
    phones = [phone for token in word.readings[0] for phone in min((form.phones for form in token.forms), key=len)]
    edges = [frames * place // len(phones) for place in range(len(phones) + 1)]
    spans = zip(edges, edges[1:], phones, strict=False)
    return [AlignedPhone(start, end, sound_of(phone), phone=phone) for start, end, phone in spans if end > start]


def _word_at(sound: Interval, words: list[tuple[int, Interval]]) -> int:
    middle = _middle(sound)
    at = bisect_right(words, middle, key=lambda word: word[1].end)
    return words[at][0] if at < len(words) and words[at][1].start <= middle else NO_WORD


def _middle(interval: Interval) -> Seconds:
    return (interval.start + interval.end) / 2


def _touch(one: Interval, following: Interval) -> bool:
    return following.start - one.end < ROUNDING_GAP


def _in_frames(owned: list[_GivenPhone], frames: int) -> list[AlignedPhone]:
    """Every sound gets a frame at least, and the gaps are silence."""
    segments: list[AlignedPhone] = []
    reached = 0
    for index, (interval, sound, word, phone) in enumerate(owned):
        joined = index and _touch(owned[index - 1].interval, interval)
        start = reached if joined else max(round(interval.start / FRAME), reached)
        end = min(max(round(interval.end / FRAME), start + 1), frames)
        if start >= frames:
            break
        if start > reached:
            segments.append(AlignedPhone(reached, start, SILENCE))
        elif sound == ANY_SPEECH and segments and segments[-1].sound == ANY_SPEECH:
            start = segments.pop().start
        segments.append(AlignedPhone(start, end, sound, word, phone))
        reached = end
    if segments and segments[-1].sound == GLOTTAL:
        reached = segments.pop().start  # Its vowel lay past the end of the recording.
    return [*segments, AlignedPhone(reached, frames, SILENCE)] if reached < frames else segments


def _spelling_out(spellings: set[str], theirs: list[str], stretch: range) -> range:
    """The first run of their words, in the stretch, that makes one of the spellings. It is empty if none does."""
    longest = max(map(len, spellings))
    runs = (
        range(start, stop)
        for start in stretch[: MOST_ADDED + 1]
        for stop in range(start + 1, min(start + longest, stretch.stop) + 1)
    )
    return next((run for run in runs if "".join(theirs[run.start : run.stop]) in spellings), range(0))


def _letters(spelling: str) -> str:
    return "".join(filter(str.isalnum, spelling.casefold()))
