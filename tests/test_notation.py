import pytest

from legato.assessment import Sound
from legato.phonetics.notation import notate, syllables
from legato.phonetics.phones import CONSONANTS, VOWELS
from legato.text.weak_forms import FORMS


@pytest.mark.parametrize(
    ("phones", "ipa", "respelling"),
    [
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


def test_a_syllable_opens_only_with_consonants_that_can_open_a_word():
    assert syllables(["AE1", "T", "L", "AH0", "S"]) == [("AE1", "T"), ("L", "AH0", "S")]


def test_every_phone_has_its_own_symbol():
    phones = [*CONSONANTS, *(vowel + "1" for vowel in VOWELS), "AH0", "ER0"]
    assert len({notate([phone]).ipa.lstrip("ˈ") for phone in phones}) == len(phones)


def test_no_weak_form_is_written_like_a_strong_one():
    for forms in FORMS.values():
        weak, strong = ({notate(f.phones).respelling for f in forms if f.weak is side} for side in (True, False))
        assert weak.isdisjoint(strong)
