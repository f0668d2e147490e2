from itertools import product

import pytest
from better_profanity.utils import get_complete_path_of_file, read_wordlist
from planted_verdicts import result_of

from legato.advice.forms import citation_in, written
from legato.assessment import Sound
from legato.files import DATA
from legato.phonetics.accents import with_flaps
from legato.phonetics.notation import notate, respell, syllables
from legato.phonetics.phones import CONSONANTS, VOWELS
from legato.text import read_prompt
from legato.text.lexicon import lookup
from legato.text.weak_forms import FORMS
from legato.text.word_classes import word_set


@pytest.mark.parametrize(
    ("phones", "ipa", "respelling"),
    [
        ("G IH1 V", "ˈɡɪv", "GIV"),
        ("T AY1 G ER0", "ˈtaɪɡɚ", "TIGH-ger"),
        ("T AY1 M", "ˈtaɪm", "TIME"),
        ("T IY1 CH ER0", "ˈtitʃɚ", "TEE-cher"),
        ("IH0 K S P L EY1 N", "ɪkˈspleɪn", "ik-SPLAYN"),
        ("AE2 F T ER0 N UW1 N", "ˌæftɚˈnun", "af-ter-NOON"),
        ("S IH1 NG ER0", "ˈsɪŋɚ", "SING-er"),
        ("N AY1 T", "ˈnaɪt", "NIGHT"),
        ("AY1", "ˈaɪ", "EYE"),
        ("DH EH1 R", "ˈðɛr", "THAIR"),
        ("B AH1 T", "ˈbʌt", "BUT"),
        ("B AH0 T", "bət", "buht"),
        ("N", "n", "n"),
    ],
)
def test_a_word_is_written_in_ipa_and_in_plain_letters(phones, ipa, respelling):
    assert notate(phones.split()) == Sound(ipa, respelling)


@pytest.mark.parametrize(
    ("word", "american", "british"),
    [
        ("water", "ˈwɔɾɚ WAW-der", "ˈwɔːtə WAW-tuh"),
        ("party", "ˈpɑrɾi PAR-dee", "ˈpɑːti PAH-tee"),
        ("button", "ˈbʌtən BUT-uhn", "ˈbʌtən BUT-uhn"),
        ("hotel", "hoʊˈtɛl hoh-TEL", "həʊˈtel hoh-TEL"),
        ("bath", "ˈbæθ BATH", "ˈbɑːθ BAHTH"),
        ("sorry", "ˈsɑri SAH-ree", "ˈsɒri SO-ree"),
        ("square", "ˈskwɛr SKWAIR", "ˈskweə SKWAIR"),
        ("eleven", "ɪˈlɛvən ih-LEV-uhn", "ɪˈlevən ih-LEV-uhn"),
        ("need", "ˈnid NEED", "ˈniːd NEED"),
    ],
)
def test_a_word_is_written_as_each_accent_says_it(word, american, british):
    for accent, expected in (("us", american), ("gb", british)):
        sound = written(citation_in(accent, read_prompt(word).words[0]), accent)
        assert f"{sound.ipa} {sound.respelling}" == expected


def test_a_result_s_ipa_is_that_of_its_accent():
    planted = {"phones": {0: "P AA1 K", 1: "HH AA1 T"}}
    found = [[w.syllables[0].ipa for w in result_of("Park hot tea", accent=a, **planted).words] for a in ("us", "gb")]
    assert found == [["pɑk", "hɑt", "ti"], ["pɑːk", "hɒt", "tiː"]]


HARMLESS = word_set("fat god pee poo pot hell lez len gay jerk kill lust rum muff teez seks glans meth pawn toots weed")
"""On the library's list, but everyday syllables or words."""


def test_no_common_word_is_respelt_with_a_rude_one_alone_or_linked():
    rude = set(read_wordlist(get_complete_path_of_file("profanity_wordlist.txt"))) - HARMLESS
    common = (line.split(b"\t")[0].decode() for line in (DATA / "british.bin").read_bytes().splitlines()[1:])
    found = set()
    for word in common:
        for accent, american in product(("us", "gb"), lookup(word)[:1] if word not in rude else ()):
            form = american if accent == "us" else lookup(word, "british.bin")[0]
            # A link changes only a word's edges: a flap, or a t or d that has merged with the y of "you".
            ways = {with_flaps(form, accent), with_flaps(form, accent, "AH0"), form[:-1] if form[-1] in "TD" else form}
            for letters in (respell(way, accent) for way in ways):
                found |= {part for part in letters.split("-") if part in rude}
    assert " ".join(sorted(found)) == ""


def test_a_syllable_opens_only_with_consonants_that_can_open_a_word():
    assert syllables(["AE1", "T", "L", "AH0", "S"]) == [("AE1", "T"), ("L", "AH0", "S")]


def test_every_phone_has_its_own_symbol():
    phones = [*CONSONANTS, *(vowel + "1" for vowel in VOWELS), "AH0", "ER0"]
    assert len({notate([phone]).ipa.lstrip("ˈ") for phone in phones}) == len(phones)


def test_no_weak_form_is_written_like_a_strong_one():
    for forms in FORMS.values():
        weak, strong = ({notate(f.phones).respelling for f in forms if f.weak is side} for side in (True, False))
        assert weak.isdisjoint(strong)
