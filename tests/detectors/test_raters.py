import pytest
from hypothesis import given
from hypothesis import strategies as st
from textgrids import tier, write_textgrid

from legato.corpus.entry import speaker_of
from legato.corpus.layouts import read_corpus
from legato.corpus.raters.items import gather_items
from legato.corpus.raters.placing import place
from legato.corpus.raters.ratings import LabelSource, Ratings
from legato.corpus.raters.tiers import RaterMark, Sheet, read_sheets
from legato.errors import InputError
from legato.evaluation.agreement import measure_agreement
from legato.text import read_prompt
from legato.textgrid import Interval, Tier

PROMPT = read_prompt("You have to pick me up a souvenir")
EDGES = [0.0, 0.12, 0.35, 0.45, 0.75, 0.9, 1.08, 1.15, 1.9]
TIMES = {word: (EDGES[word], EDGES[word + 1]) for word in range(8)}
SLIP = st.floats(-0.025, 0.025)


def sheet(rater, labels):
    return Sheet(rater, tuple(RaterMark(*TIMES[word], bool(label)) for word, label in labels.items()))


def test_raters_are_told_by_their_tiers_names_and_then_by_order():
    names = ["words", "reduction", "reduction", "Anna - Reduction", "reduction-ben", "reduction2", "liaison"]
    sheets = read_sheets([tier("1 0", name) for name in names], "reduction")
    assert [sheet.rater for sheet in sheets] == ["rater", "rater (2)", "anna", "ben", "2"]


def test_named_tiers_replace_the_usual_ones():
    tiers = [tier("1", "reduction"), tier("0", "Weak")]
    assert read_sheets(tiers, "reduction", ["weak"]) == [Sheet("weak", (RaterMark(0, 0.1, False),))]


def test_spaces_are_ignored_and_a_blank_or_a_question_mark_is_no_label():
    (found,) = read_sheets([tier([" 1", "", "?", "０\u00a0"], "liaison")], "liaison")
    assert found.marks == (RaterMark(0, 0.1, True), RaterMark(0.3, 0.4, False))


@given(st.integers(0, 7), SLIP, SLIP)
def test_a_roughly_drawn_interval_finds_its_word(word, early, late):
    assert place(RaterMark(TIMES[word][0] + early, TIMES[word][1] + late, True), "reduction", TIMES) == range(
        word, word + 1
    )


@given(st.integers(0, 6), SLIP, SLIP)
def test_a_pair_is_found_from_its_join_or_from_both_its_words(word, early, late):
    join = EDGES[word + 1]
    for start, end in ((join - 0.04, join + 0.04), (EDGES[word], EDGES[word + 2])):
        assert place(RaterMark(start + early, end + late, True), "liaison", TIMES) == range(word, word + 2)


def test_marks_on_several_words_or_on_none_are_kept_apart():
    marks = RaterMark(0.12, 0.75, True), RaterMark(3, 3.2, False)
    items = gather_items([Sheet("a", marks)], "reduction", PROMPT, TIMES)
    assert [(item.word, item.text) for item in items] == [(None, "have to pick"), (None, "(no word)")]


def test_the_raters_word_tier_outweighs_our_times():
    theirs = tier("you have to pick me up a souvenir", "words", step=0.3)
    (item,) = gather_items([Sheet("a", (RaterMark(0.6, 0.9, True),), theirs)], "reduction", PROMPT, TIMES)
    assert item.text == "to"


def test_a_tier_of_only_the_rated_words_picks_the_nearest_of_two_alike():
    times = {word: (word / 2, word / 2 + 0.5) for word in range(5)}
    theirs = Tier("words", (Interval(1.3, 1.6, "to"),))
    sheets = [Sheet("a", (RaterMark(1.3, 1.6, True),), theirs)]
    assert [item.word for item in gather_items(sheets, "reduction", read_prompt("to go back to bed"), times)] == [3]


def test_the_majority_decides_and_a_tie_is_counted():
    sheets = [sheet("a", {0: 1, 1: 1, 2: 0, 6: 1}), sheet("b", {0: 1, 1: 0, 2: 0, 6: 0}), sheet("c", {0: 0, 1: 0})]
    items = gather_items(sheets, "reduction", PROMPT, TIMES)
    assert [(item.text, item.label) for item in items] == [("you", True), ("have", False), ("to", False), ("a", None)]
    agreement = measure_agreement(items)
    assert (agreement.yes, agreement.no, agreement.no_majority) == (1, 2, 1)
    # They agree on 2 of 4, where chance gives 3/4 × 1/4 + 1/4 × 3/4.
    assert (agreement.cohen[0].raters, agreement.cohen[0].items, agreement.cohen[0].kappa) == (("a", "b"), 4, 0.2)


def test_a_rater_who_gives_one_word_both_labels_has_no_vote():
    both = Sheet("a", (RaterMark(0.12, 0.25, True), RaterMark(0.25, 0.35, False)))
    (item,) = gather_items([both, sheet("b", {1: 0})], "reduction", PROMPT, TIMES)
    assert item.votes == {"b": False}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "one.wav").touch()
    write_textgrid(tmp_path / "one.TextGrid", tier(["", "a", "pause", "sil"], "words"), tier("? 1", "reduction"))
    return tmp_path


def test_the_word_tier_gives_the_prompt_only_where_there_is_none(folder):
    (folder / "list.csv").write_text("id,audio\none,one.wav\n")
    for corpus in (folder, folder / "list.csv"):
        assert [(entry.text, entry.problem) for entry in read_corpus(corpus)] == [("a pause", None)]
    (folder / "one.txt").write_text("A pause!")
    assert read_corpus(folder)[0].text == "A pause!"


@pytest.mark.parametrize(("task", "time", "text"), [("liaison", 0.76, "pick me"), ("reduction", 0.4, "to")])
def test_a_point_tier_is_read_like_an_interval_tier(folder, task, time, text):
    header = 'File type = "ooTextFile"\nObject class = "TextGrid"\n0 2 <exists> 1\n'
    (folder / "one.TextGrid").write_text(f'{header}"TextTier" "{task}" 0 2 1 {time} "1"\n')
    entries = read_corpus(folder, "a")
    sheets = Ratings(entries, [task], LabelSource()).of(entries[0])[task]
    assert [(item.text, item.label) for item in gather_items(sheets, task, PROMPT, TIMES)] == [(text, True)]


def test_a_speaker_or_a_split_is_the_same_however_it_is_typed(folder):
    rows = "id,audio,text,speaker,split\n1,one.wav,a,Anna,test\n2,one.wav,a,anna,Test.\n3,one.wav,a,ben,train\n"
    (folder / "list.csv").write_text(rows)
    assert [speaker_of(entry) for entry in read_corpus(folder / "list.csv", split="TEST")] == ["anna", "anna"]


def test_a_wrong_label_is_named_with_its_file_and_tier(folder):
    write_textgrid(folder / "one.TextGrid", tier("1 yes", "reduction-anna"))
    with pytest.raises(InputError, match=r"one\.TextGrid: tier 'reduction-anna': the label 'yes' at 0\.1 s"):
        Ratings(read_corpus(folder, "a"), ["reduction"], LabelSource())


@pytest.mark.parametrize(("task", "names"), [("liaison", ()), ("reduction", ("reduction", "ana"))])
def test_a_missing_tier_gets_a_list_of_those_that_there_are(folder, task, names):
    with pytest.raises(InputError, match=r"'words', 'reduction'.*--tier"):
        Ratings(read_corpus(folder), [task], LabelSource(tiers=names))


def test_each_folder_of_labels_is_another_rater(folder):
    for rater in ("anna", "ben"):
        (folder / rater).mkdir()
        write_textgrid(folder / rater / "one.TextGrid", tier("1", "reduction"))
    entries = read_corpus(folder)
    ratings = Ratings(entries, ["reduction"], LabelSource((folder / "anna", folder / "ben")))
    assert [sheet.rater for sheet in ratings.of(entries[0])["reduction"]] == ["anna", "ben"]


def test_a_whole_recordings_textgrid_is_cut_to_each_kaldi_segment(folder):
    write_textgrid(folder / "one.TextGrid", tier("1 ? ? 0", "reduction", step=1))
    (folder / "wav.scp").write_text(f"one {folder / 'one.wav'}\n")
    (folder / "segments").write_text("late one 2.0 4.0\n")
    (folder / "text").write_text("late go to\n")
    entries = read_corpus(folder)
    assert Ratings(entries, ["reduction"], LabelSource()).of(entries[0])["reduction"][0].marks == (
        RaterMark(1, 2, False),
    )
