"""Contractions are reductions: where English allows them, and what is said of them when they are heard."""

import pytest

from legato import Assessor
from legato.audio import Recording
from legato.text import read_prompt
from legato.voice import Voice


def contractions(text):
    return {"/".join(map(" ".join, form)) for each in read_prompt(text).contractions for form in each.forms}


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("I will go", {"AY1/L", "AA1/L"}),
        ("I am late", {"AY1/M"}),
        ("she would know", {"SH IY1/D"}),
        ("we have seen it", {"W IY1/V"}),
        ("I have no idea", {"AY1/V"}),
        ("it has gone", {"IH1 T/S"}),
        ("my name is Tom", {"N EY1 M/Z"}),
        ("let us go", {"L EH1 T/S"}),
        ("they are late", {"DH EH1/R"}),
        ("he is not here", {"HH IY1/Z", "IH1 Z/AH0 N T"}),
        ("No, I do not.", {"D OW1/N T"}),
        ("It will not.", {"W OW1/N T"}),
        ("Do you know?", {"D/Y UW1", "JH/UW1"}),
        ("Where did he go?", {"W EH1 R/D"}),
    ],
)
def test_two_words_may_be_said_as_one(text, forms):
    assert forms <= contractions(text)


@pytest.mark.parametrize(
    "text",
    [
        "Yes, I will.",
        "I know where he is now.",
        "I *will* go.",
        "Do *not* go.",
        "She has two cats.",
        "We have to go.",
        "They let us go.",
        "This is mine.",
        "Try it, and is it good?",
        "If you can't see it, is it there?",
        "I may not.",
    ],
)
def test_english_does_not_contract_everywhere(text):
    assert contractions(text) == set()


def test_cant_keeps_its_t_since_can_alone_has_skipped_the_not():
    assert all(form.endswith("T") for form in contractions("I can not go"))


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("I'll go", ["i'll", "i will", "i shall"]),
        ("Won’t go", ["won't", "will not"]),
        ("Let's go", ["let's", "let us"]),
        ("cannot go", ["cannot", "can't"]),
        ("Tom's not here", ["tom's", "tom is", "tom has"]),
        ("Tom's hat", ["tom's"]),
    ],
)
def test_a_typed_contraction_may_be_read_in_full(text, readings):
    assert [" ".join(token.spelling for token in way) for way in read_prompt(text).words[0].readings] == readings


def test_a_part_of_a_prompt_keeps_the_contractions_that_it_holds_whole():
    prompt = read_prompt("Then I will go, and we will stay")
    assert [(each.host, each.clitic) for each in prompt.part(1, 6).contractions] == [(0, 1)]
    assert [(each.host, each.clitic) for each in prompt.part(2, 8).contractions] == [(3, 4)]


@pytest.fixture(scope="module")
def hear():
    pytest.importorskip("huggingface_hub")
    voice, assessor = Voice(), Assessor(threads=1)
    return lambda said, typed: assessor.assess(Recording(voice.fluently(read_prompt(said))), typed)


@pytest.mark.parametrize(
    ("said", "typed", "clitic"),
    [
        ("Tomorrow I'll bring the car.", "Tomorrow I will bring the car.", 2),
        ("Perhaps I've lost it.", "Perhaps I have lost it.", 2),
        ("Maybe it's broken again.", "Maybe it is broken again.", 2),
        ("They don't open early.", "They do not open early.", 2),
    ],
)
def test_a_spoken_contraction_is_a_reduction_and_no_slip(hear, said, typed, clitic):
    result = hear(said, typed)
    assert {word.status for word in result.words} == {"said"}
    assert result.words[clitic].reduction.verdict == "reduced"
    assert not any(word.reduction and word.reduction.fault for word in result.words[max(clitic - 1, 0) : clitic + 1])


def test_do_you_may_be_one_syllable(hear):
    # The voice drops the y of a typed "d'you".
    assert {word.status for word in hear("What ju mean?", "What do you mean?").words} == {"said"}


def test_a_typed_contraction_read_in_full_adds_no_word(hear):
    result = hear("Tomorrow I *will* bring the car.", "Tomorrow I'll bring the car.")
    assert {word.status for word in result.words} == {"said"}


def test_a_word_that_was_really_left_out_is_still_skipped(hear):
    result = hear("My brother very happy today.", "My brother is very happy today.")
    assert [word.text for word in result.words if word.status != "said"] == ["is"]


def test_not_in_full_is_never_a_fault(hear):
    assert hear("They do not open early.", "They do not open early.").words[2].reduction is None
