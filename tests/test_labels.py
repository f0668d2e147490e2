import pytest
from hypothesis import given
from hypothesis import strategies as st
from textgrids import tier

from legato.errors import InputError
from legato.phonetics.labels import identify, to_arpabet
from legato.phonetics.phones import CONSONANTS, VOWELS, unstressed
from legato.rhythm.labelled import read_segments
from legato.textgrid import Interval, find_tier, read_textgrid


def kinds(labels: str, name: str = "phones") -> str:
    return "".join(segment.kind[0] for segment in read_segments(tier(labels, name)))


@pytest.mark.parametrize(
    ("labels", "label_set"),
    [
        ("sil DH AH0 sp V OY1 S", "ARPAbet"),
        ("dh ah v oy s", "ARPAbet"),
        ("DH_B AH0_E V_B OY1_I S_E", "ARPAbet"),
        ("h# dh ax pau v oy s h#", "TIMIT"),
        ("d̪ ə vʲ ˈɔj s", "IPA"),
        ("ð iː v ɔɪ̯ t͡s", "IPA"),
        ("<p:> D @ v OI s <p:>", "SAMPA"),
        ("C V c v C", "c/v"),
    ],
)
def test_the_voice_has_the_same_shape_in_every_label_set(labels, label_set):
    assert (identify(tier(labels)), kinds(labels)) == (label_set, "cvcvc")


@pytest.mark.parametrize(
    ("labels", "shape"),
    [
        ("L AH1 V", "cvc"),
        ("l V v", "cvc"),
        ("Y EH1 S", "cvc"),
        ("h Y p S", "cvcc"),
        ("y eh s", "cvc"),
        ("l y n ə", "cvcv"),
    ],
)
def test_a_label_that_two_sets_share_is_read_by_its_company(labels, shape):
    assert kinds(labels) == shape


@pytest.mark.parametrize("button", ["b ah q en", "b ʌ ʔ n̩", "b V ? n="])
def test_a_syllabic_consonant_is_a_vowel_and_a_glottal_stop_a_consonant(button):
    assert kinds(button) == "cvcv"


def test_glides_and_affricates_are_single_consonants():
    assert kinds("w ɑ̃ː tʃ j u dʒ i̯ a") == "cvccvccv"


def test_mfas_unknown_word_is_neither_consonant_nor_pause():
    assert kinds("AH0 spn T") == "vuc"


@pytest.mark.parametrize(
    ("labels", "stranger"),
    [
        ("B IY1 X T", "'X' at 0.2 s"),
        ("DH AH0 XX K AE1 T", "'XX' at 0.2 s"),
        ("c v x c v", "'x' at 0.2 s"),
        ("C V C V A", "'A' at 0.4 s"),
        ("ð ə laugh k æ t", "'laugh' at 0.2 s"),
        ("ð ə ? k æ t", "'?' at 0.2 s"),
        ("the cat sat", "'the' at 0 s"),
    ],
)
def test_an_unknown_label_is_named_and_never_guessed(labels, stranger):
    with pytest.raises(InputError) as refusal:
        read_segments(tier(labels))
    assert stranger in str(refusal.value)


def test_a_timit_closure_and_its_release_are_one_stop():
    assert to_arpabet(tier("h# tcl ch ix kcl tcl t q axr s epi m")) == [
        Interval(0.1, 0.3, "CH"),
        Interval(0.3, 0.4, "IH0"),
        Interval(0.4, 0.5, "K"),
        Interval(0.5, 0.7, "T"),
        Interval(0.8, 0.9, "ER0"),
        Interval(0.9, 1.1, "S"),
        Interval(1.1, 1.2, "M"),
    ]


@pytest.mark.parametrize(
    "labels", ["ah0 B AH1 T er0 F L ay1", "ax bcl b ah dx axr f l ay", "ə b ˈʌ ɾ ɚ f ɫ aj", "@ b V 4 @` f l aI"]
)
def test_english_in_any_set_becomes_arpabet(labels):
    assert " ".join(phone.label for phone in to_arpabet(tier(labels))) == "AH0 B AH1 T ER0 F L AY1"


def test_a_syllabic_consonant_becomes_schwa_and_the_consonant():
    assert to_arpabet(tier("l̩", step=1)) == [Interval(0, 0.5, "AH0"), Interval(0.5, 1, "L")]


@pytest.mark.parametrize(
    ("labels", "cause"), [("ʁ ø", "'ʁ' at 0 s is not a phone of English"), ("c v", "only c and v")]
)
def test_what_is_not_english_phones_has_no_arpabet(labels, cause):
    with pytest.raises(InputError, match=cause):
        to_arpabet(tier(labels))


@given(st.lists(st.text("AHTCVcvaəʃtː0_\\`=@ ", max_size=3), min_size=1, max_size=4))
def test_any_tier_gives_real_phones_or_an_input_error(labels):
    try:
        phones = to_arpabet(tier(labels))
    except InputError:
        return
    assert {unstressed(phone.label) for phone in phones} <= VOWELS | CONSONANTS


@pytest.mark.parametrize(
    ("folder", "label_set"), [("timit-sample/labels", "TIMIT"), ("accent-archive/alignments", "ARPAbet")]
)
def test_every_label_of_the_corpora_is_known(folder, label_set, corpora):
    tiers = [find_tier(read_textgrid(path), "phones") for path in (corpora / folder).iterdir()]
    assert {identify(each) for each in tiers} == {label_set}
    assert all(to_arpabet(each) for each in tiers[:80])
