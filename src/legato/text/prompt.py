"""A typed prompt to its words, their readings, its phrases, its blends and its contractions."""

from legato.text.abbreviations import Place
from legato.text.blends import find_blends
from legato.text.contractions import find_contractions
from legato.text.heteronyms import in_grammar
from legato.text.markup import bracketed_words, named_tunes, stressed_words
from legato.text.phrases import Spot, phrase_ends, spots
from legato.text.readings import places, readings
from legato.text.scanner import scan
from legato.text.strong_forms import stays_strong
from legato.text.weak_forms import FORMS
from legato.text.words import Prompt, PromptWord


def read_prompt(text: str) -> Prompt:
    """Raises `InputError` for a prompt that has no words, is not in the Latin alphabet, or is too long.

    >>> [word.spelling for word in read_prompt("Mr. Lee paid £800.").words]
    ['mister', 'lee', 'paid', 'eight hundred pounds']
    """
    typed, character_warnings = scan(text)
    stressed = stressed_words(typed)
    brackets, bracket_warnings = bracketed_words(typed)
    in_place = places(typed)
    said = [readings(place) for place in in_place]
    spellings = [" ".join(token.spelling for token in ways[0]) for ways in said]
    ends = phrase_ends(in_place, spellings)
    tunes = named_tunes(typed, ends)
    ends = [is_end or index in tunes for index, is_end in enumerate(ends)]
    in_phrase = spots(spellings, ends)
    words = tuple(
        PromptWord(
            text=place.word.text,
            readings=in_grammar(said[index], in_phrase[index]),
            ends_phrase=ends[index],
            stays_strong=index in stressed or _is_kept_strong(place, in_phrase[index]),
            stressed=index in stressed,
            judged=not brackets or index in brackets,
            pair_judged=not brackets or (index in brackets and brackets[index] == brackets.get(index + 1)),
            offset=place.word.offset,
            tune=tunes.get(index),
        )
        for index, place in enumerate(in_place)
    )
    warnings = (*character_warnings, *bracket_warnings)
    return Prompt(text, words, find_blends(words, in_phrase), warnings, find_contractions(words, in_phrase))


def _is_kept_strong(place: Place, spot: Spot) -> bool:
    return spot[0] in FORMS and (stays_strong(spot) or _stands_out(place, spot))


def _stands_out(place: Place, spot: Spot) -> bool:
    """Whether type marks the word as emphatic, a name or a letter: "I CAN go", "_was_", "ask Will", "plan A"."""
    word, follows_lower_case = place.word, bool(spot[-1]) and place.before.islower()
    if word.before.endswith("_") and word.after.startswith("_"):
        return True
    if place.among_capitals:
        return False
    if word.plain in ("A", "Will"):
        is_quoted = word.before.endswith(('"', "'", "\n"))
        return not is_quoted and (follows_lower_case or (bool(spot[-1]) and place.after.islower()))
    return word.plain.isupper()
