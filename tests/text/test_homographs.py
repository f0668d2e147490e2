"""Words that the dictionary alone would take for other words, or would know too few forms of."""

import pytest

from legato.alignment.network import FORCED, build_network
from legato.text import read_prompt


def marked(text):
    """The word that follows the `>`."""
    words = read_prompt(text.replace(">", "")).words
    return next(word for word in words if word.offset[0] == text.index(">"))


def forms(text):
    return [" ".join(form.phones) for form in marked(text).readings[0][0].forms]


@pytest.mark.parametrize(
    ("bare", "typed"),
    [
        ("Im sure you dont know", "I'm sure you don't know"),
        ("IVE SEEN IT AND IT ISNT HERE", "I'VE SEEN IT AND IT ISN'T HERE"),
        ("Theyre late, so we cant go at ten oclock", "They're late, so we can't go at ten o'clock"),
        ("Ill go if she wont, but Id rather not", "I'll go if she won't, but I'd rather not"),
        ("Were going home", "We're going home"),
    ],
)
def test_a_contraction_needs_no_apostrophe(bare, typed):
    assert [word.citation for word in read_prompt(bare).words] == [word.citation for word in read_prompt(typed).words]


@pytest.mark.parametrize(
    "text", ["She fell >ill today", "We might as >well go", "They sat, and >were going", "as was his >wont", "my >ID"]
)
def test_a_word_is_not_taken_for_a_contraction_that_grammar_rules_out(text):
    assert not any("'" in token.spelling for reading in marked(text).readings for token in reading)


@pytest.mark.parametrize(
    "text", [">pâté", ">rosé", ">rose\u0301", ">PÂTÉ", "a >résumé", ">exposé", ">touché", ">divorcé", ">Café"]
)
def test_a_final_e_with_an_accent_is_said(text):
    assert all(form.split()[-1].startswith("EY") for form in forms(text))


def test_a_loanword_is_inflected_and_leaves_its_english_twin_alone():
    assert "R OW0 Z EY1 Z" in forms(">rosés")
    assert forms("a >rose") == ["R OW1 Z"]
    assert forms(">learnèd") == ["L ER1 N IH0 D"]
    assert forms(">naïve") == forms(">naive")


def test_no_correction_rests_on_a_foreign_name_that_only_looks_like_a_listed_word():
    assert marked(">Müller").readings[0][0].predicted


@pytest.mark.parametrize(
    ("word", "variant"),
    [
        ("garage", "G ER0 AA1 JH"),
        ("massaged", "M AH0 S AA1 JH D"),
        ("envelope", "AA1 N V AH0 L OW2 P"),
        ("niche", "N IY1 SH"),
        ("comfortable", "K AH1 M F T ER0 B AH0 L"),
        ("greasy", "G R IY1 Z IY0"),
    ],
)
def test_standard_variants_are_accepted(word, variant):
    assert variant in forms(f">{word}")[1:]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("We >live in a small town", "L IH1 V", "L AY1 V"),
        ("Where do you >live?", "L IH1 V", "L AY1 V"),
        ("It was a >live show", "L AY1 V", "L IH1 V"),
        ("It changed their >lives", "L AY1 V Z", "L IH1 V Z"),
        ("She >read it", "R EH1 D", "R IY1 D"),
        ("Did she >read it?", "R IY1 D", "R EH1 D"),
        ("I have never >read it", "R EH1 D", "R IY1 D"),
        ("The >wind blew", "W IH1 N D", "W AY1 N D"),
        ("You must >wind the clock", "W AY1 N D", "W IH1 N D"),
        ("Please >close the door", "K L OW1 Z", "K L OW1 S"),
        ("It is very >close", "K L OW1 S", "K L OW1 Z"),
        ("It's no >use", "Y UW1 S", "Y UW1 Z"),
        ("We >record it", "R IH0 K AO1 R D", "R EH1 K ER0 D"),
        ("It is a new >record", "R EH1 K ER0 D", "R IH0 K AO1 R D"),
    ],
)
def test_plain_grammar_chooses_a_heteronyms_form(text, right, wrong):
    assert right in forms(text)
    assert wrong not in forms(text)


@pytest.mark.parametrize(
    "text",
    [
        "I >read it",
        ">live",
        "We bring you >live news",
        "Listen to >live music",
        "Can >live music help?",
        "A friend of his >lives here",
        "All I do is >read",
        "I asked that she >read it",
        "He paid for the >lead",
        "The people I work with >live here",
        "We do >project work",
    ],
)
def test_both_forms_pass_where_grammar_is_not_plain(text):
    assert forms(text) == forms(f">{marked(text).text}")
    assert len(forms(text)) > 1


def test_of_forms_that_differ_only_in_stress_the_search_is_offered_the_likeliest():
    assert {"R OW0 Z EY1", "R OW1 Z EY2"} <= set(forms(">rosé"))
    assert [label.phone for label in build_network(read_prompt("rosé"), FORCED).labels if label.phone] == [
        "R",
        "OW0",
        "Z",
        "EY1",
    ]
