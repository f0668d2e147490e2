"""Advice on real prompts, with planted verdicts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from planted_verdicts import reduction, result_of

from legato.advice import advise
from legato.assessment import Phone, Sound, Stress
from legato.text import read_prompt


def advice_on(text, **planted):
    return advise(result_of(text, **planted), read_prompt(text))


def codes(advice):
    return [point.code for point in advice]


def test_a_full_can_is_corrected_with_what_was_heard_and_what_to_say():
    (point,) = advice_on("I can go.", weak={1: "full"})
    assert (point.code, point.word) == ("reduce", 1)
    assert (point.heard, point.say) == (Sound("ˈkæn", "KAN"), Sound("kən", "kuhn"))


def test_a_point_refers_to_the_result_s_words_when_one_was_added():
    point, _ = advice_on("I can go.", weak={1: "full"}, added={0: ["filler"]})
    assert point.word == 2
    assert "“I can go”" in point.message


def test_what_was_heard_follows_the_verdict_and_not_the_aligned_phones():
    (point,) = advice_on("I can go.", weak={1: "full"}, phones={1: "K AH0 N"})
    assert point.heard.ipa == "ˈkæn"


@pytest.mark.parametrize(
    ("text", "index", "ipa", "wording"),
    [
        ("Tell him now.", 1, "ɪm", "Drop the h, so that “Tell him” sounds like teh-lim"),
        ("He left.", 0, "hɪ", ": hi."),
        ("You should have gone.", 2, "əv", "Drop the h"),
        ("Salt and pepper.", 1, "ən", "drop the d"),
        ("We must go.", 1, "məs", "drop the t"),
        ("We must eat.", 1, "məst", ": muhst."),
        ("A cup of tea.", 2, "əv", "or just uh"),
        ("I'm gonna win.", 1, "ˈɡʌnə", "“gonna”"),
    ],
)
def test_the_weak_form_suits_its_neighbours(text, index, ipa, wording):
    (point,) = advice_on(text, weak={index: "full"})
    assert point.say.ipa == ipa
    assert wording in point.message
    assert point.heard != point.say


@pytest.mark.parametrize(
    ("text", "ipa", "respelling", "wording"),
    [
        ("pick it", "pɪk‿ɪt", "pi-kit", "Run “pick” into “it”: pi-kit."),
        ("sing it", "sɪŋ‿ɪt", "sing-it", "Run"),
        ("see us", "si‿jʌs", "see-yuss", "light y"),
        ("go out", "ɡoʊ‿waʊt", "goh-wowt", "light w"),
        ("saw it", "sɔ‿ɪt", "saw-it", "no break"),
        ("far away", "fɑr‿əˈweɪ", "far-ruh-way", "the r of “far”"),
        ("some more", "sʌm‿mɔr", "su(m)-mor", "m sound only once"),
        ("big lake", "bɪɡ̚‿leɪk", "bi(g)-layk", "g sound of “big”"),
        ("need you", "ni‿dʒu", "nee-joo", "one j sound"),
        ("last year", "læs‿tʃɪr", "lass-cheer", "one ch sound"),
    ],
)
def test_each_kind_of_link_is_taught_in_its_own_way(text, ipa, respelling, wording):
    (point,) = advice_on(text, links={0: "separate"})
    assert (point.code, point.say) == ("link", Sound(ipa, respelling))
    assert wording in point.message
    assert " | " in point.heard.ipa


def test_a_link_is_taught_with_the_weak_form_that_keeps_its_consonant():
    (point,) = advice_on("Cats and dogs", weak={1: "reduced"}, links={1: "separate"})[:1]
    assert point.say.respelling == "uhn(d)-dogz"


@pytest.mark.parametrize(("text", "respelling"), [("Cats and dogs", "uhn-dogz"), ("Salt and pepper", "uhn-peh-per")])
def test_a_dropped_d_is_not_taught_back_for_the_sake_of_a_link(text, respelling):
    weak = {1: reduction("reduced", expected=False)}
    (point,) = advice_on(text, weak=weak, links={1: "separate"}, phones={1: "AH0 N"})
    assert point.say.respelling.lower() == respelling
    assert "no break" in point.message


def test_a_link_is_not_taught_with_the_full_form_of_a_word_that_was_reduced():
    weak = {1: reduction("reduced", expected=False)}
    (point,) = advice_on("Me and you", weak=weak, links={1: "separate"}, phones={1: "AH0 N"})
    assert point.say.ipa.startswith("ən‿dʒ")


def test_the_keeps_its_full_vowel_in_a_link():
    weak = {0: reduction("reduced", expected=False)}
    (point,) = advice_on("the end", weak=weak, links={0: "separate"}, phones={0: "DH AH0"})
    assert point.say.respelling == "thee-yend"


def test_a_blend_is_one_point_for_all_of_its_words():
    (point,) = advice_on("I want to win.", blend="full", weak={2: "full"}, links={1: "separate"})
    assert (point.code, point.word) == ("blend", 1)
    assert (point.heard.ipa, point.say.ipa) == ("wɑnt tu", "ˈwɑnə")


def test_standard_british_forms_are_left_alone():
    assert advice_on("I have been there.", weak={2: "full"}, phones={2: "B IY1 N"}) == ()
    assert advice_on("far away", links={0: "separate"}, phones={0: "F AA1"}) == ()
    assert advice_on("I have got to go.", blend="full") == ()


def test_a_british_speaker_is_taught_in_their_own_accent():
    assert advice_on("Wait for me.", weak={1: "full"}, phones={1: "F AO1"})[0].say.ipa == "fə"
    assert advice_on("ask it", links={0: "separate"}, phones={0: "AA1 S K"})[0].say.ipa == "ɑsk‿ɪt"


def test_repeats_make_one_point():
    (point,) = advice_on("I can go, you can stay, we can talk.", weak=dict.fromkeys((1, 4, 7), "full"))
    assert point.message.endswith("Do the same in “you can stay” and “we can talk”.")


def test_a_habit_outranks_a_single_fault():
    advice = advice_on("Come from Rome at one, at two, at three.", weak=dict.fromkeys((1, 3, 5, 7), "full"))
    assert [point.word for point in advice] == [3, 1]


@pytest.mark.parametrize("lesser", [reduction("full", probability=0.3), reduction("full", rate=0.7)])
def test_a_surer_and_more_usual_form_comes_first(lesser):
    assert [point.word for point in advice_on("Come from Rome at one.", weak={1: lesser, 3: "full"})] == [3, 1]


def test_the_points_vary_in_skill():
    weak = dict.fromkeys((1, 3, 5), "full")
    advice = advice_on("We can go to Rome for lunch, so look out.", weak=weak, links={8: "separate"})
    assert codes(advice) == ["reduce", "link", "reduce"]


def test_praise_takes_one_of_the_three_places():
    weak = dict.fromkeys((1, 3, 5), "full")
    advice = advice_on("We can go to Rome for lunch, so look out.", weak=weak, links={8: "linked"})
    assert codes(advice) == ["reduce", "reduce", "praise"]
    assert "“look out”" in advice[-1].message


def test_missing_words_come_before_all_else():
    advice = advice_on("We can take a big bus to the old town.", weak={1: "full"}, skipped=(4, 7, 8, 9))
    assert [(point.code, point.word) for point in advice] == [("stopped", 7), ("skipped", 4), ("reduce", 1)]
    assert "3 words" in advice[0].message
    assert advice[1].say.ipa == "ˈbɪɡ"


def test_a_long_reading_gets_its_habits_with_their_counts():
    repeats = 200
    weak, links = ({4 * n + at: verdict for n in range(repeats)} for at, verdict in ((1, "full"), (2, "separate")))
    advice = advice_on("We can look out. " * repeats, weak=weak, links=links)
    assert all(f"{repeats} times" in point.message for point in advice)
    assert codes(advice) == ["reduce", "link"]


@pytest.mark.parametrize(
    ("slip", "wording"),
    [("filler", "“um”"), ("repeat", "repeated"), ("false-start", "started again"), ("other", "Extra speech")],
)
def test_a_slip_is_named_with_its_place(slip, wording):
    (point,) = advice_on("We like green tea.", added={2: [slip]})
    assert (point.code, point.word) == ("slip", 2)
    assert wording in point.message
    assert "after “like”" in point.message


def test_a_repeated_phrase_is_one_slip():
    (point,) = advice_on("We like green tea.", added={0: ["repeat", "repeat"]})
    assert "at the start" in point.message
    assert "times" not in point.message


def test_one_slip_comes_after_a_full_weak_form_and_many_come_before_it():
    text, weak = "We wake at six, eat eggs, then walk home.", {2: "full"}
    assert codes(advice_on(text, weak=weak, added={5: ["filler"]})) == ["reduce", "slip"]
    advice = advice_on(text, weak=weak, added={index: ["filler"] for index in (0, 1, 4, 5, 6, 7)})
    assert codes(advice) == ["slip", "reduce"]
    assert advice[0].message.endswith("This came up 6 times.")


def test_misplaced_stress_is_shown_both_ways_and_comes_before_a_weak_form():
    advice = advice_on("Stay at the hotel.", weak={1: "full"}, more={3: {"stress": Stress("misplaced", 1, 0)}})
    assert codes(advice) == ["stress", "reduce"]
    assert "second syllable of “hotel”" in advice[0].message
    assert (advice[0].heard, advice[0].say) == (Sound("ˈhoʊtɛl", "HOH-tel"), Sound("hoʊˈtɛl", "hoh-TEL"))


@pytest.mark.parametrize(
    ("word", "stress"),
    [
        ("hotel", Stress("unsure", 1, 0)),
        ("hotel", Stress("right", 1, 1)),
        ("blorvantic", Stress("misplaced", 1, 0)),
        ("25", Stress("misplaced", 2, 1)),
    ],
)
def test_stress_is_left_alone_unless_the_verdict_and_the_word_are_both_certain(word, stress):
    assert advice_on(word, more={0: {"stress": stress}}) == ()


def test_a_badly_scored_word_is_taught_and_the_worst_comes_first():
    phones = tuple(Phone(phone, 0, 1, score) for phone, score in (("TH", 0.5), ("IH1", 8), ("N", 7)))
    advice = advice_on("Cut thin bread.", more={0: {"score": 3.5}, 1: {"score": 1, "phones": phones}, 2: {"score": 6}})
    assert [(point.code, point.word) for point in advice] == [("pronounce", 1), ("pronounce", 0)]
    assert "“th” sound" in advice[0].message
    assert (advice[0].heard, advice[0].say) == (None, Sound("ˈθɪn", "THIN"))


def test_a_word_whose_pronunciation_was_guessed_is_not_corrected():
    assert advice_on("blorvantic", more={0: {"score": 0.0}}) == ()


def test_the_recogniser_s_mistakes_are_not_blamed_on_the_speaker():
    planted = {"more": {1: {"score": 1.0}}, "added": {1: ["other"], 2: ["filler"]}, "skipped": (3,)}
    (point,) = advice_on("We like green tea.", recognised=True, **planted)
    assert "“um”" in point.message


VOCABULARY = "a and are been can did for gonna have he her him just of or the to you going want go saw far egg big £5 ,"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(VOCABULARY.split()), min_size=1, max_size=10), st.data())
def test_only_sure_verdicts_on_expected_forms_are_corrected_or_praised(spellings, data):
    text = " ".join(["so", *spellings])
    prompt = read_prompt(text)
    indices = range(len(prompt.words))
    weak_verdicts = st.sampled_from(["reduced", "full", "unsure"])
    weak = {i: data.draw(weak_verdicts) for i in indices if prompt.words[i].has_weak_form}
    links = {i: data.draw(st.sampled_from(["linked", "separate", "unsure"])) for i in indices[:-1]}
    blend, unexpected = data.draw(weak_verdicts), data.draw(st.sets(st.sampled_from(indices)))
    forms = {i: data.draw(st.sampled_from(prompt.words[i].readings[0][0].forms)) for i in indices}
    phones = {i: " ".join(form.phones) for i, form in forms.items()}

    advice = advice_on(text, weak=weak, links=links, blend=blend, phones=phones, unexpected=unexpected)

    spans = {found.first: blend for found in prompt.blends}
    assert len(advice) <= 3
    for point in advice:
        assert point.word not in unexpected
        verdicts = {"reduce": weak.get(point.word), "link": links.get(point.word), "blend": spans.get(point.word)}
        if point.code == "praise":
            assert {"reduced", "linked"} & set(verdicts.values())
        else:
            assert verdicts[point.code] in ("full", "separate")
            assert point.heard.ipa != point.say.ipa
            assert point.heard.respelling != point.say.respelling
    if any(verdict == "reduced" and index not in unexpected for index, verdict in weak.items()):
        assert codes(advice)[-1] == "praise"
