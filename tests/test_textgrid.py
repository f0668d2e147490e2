from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio.textgrid import openTextgrid
from praatio.utilities.textgrid_io import getTextgridAsStr
from textgrids import textgrid_text, tier

from legato.errors import InputError
from legato.textgrid import Interval, find_tier, format_textgrid, parse_textgrid, read_textgrid

FORMS = ["long_textgrid", "short_textgrid"]
BOM = "\ufeff"
HEADER = 'File type = "ooTextFile"\nObject class = "TextGrid"\n'


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", ""), ("utf-8", BOM), ("utf-16-le", BOM), ("utf-16-be", BOM)])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_form_and_encoding_gives_the_same_tiers(form, encoding, mark, line_end, tmp_path):
    tiers = [tier("café thing", "words"), tier("k æ f eɪ θ ɪ̃ ŋ")]
    (tmp_path / "a").write_bytes((mark + textgrid_text(*tiers, form=form)).replace("\n", line_end).encode(encoding))
    assert read_textgrid(tmp_path / "a") == tiers


LABELS = st.text().map(str.strip) | st.sampled_from(['"', 'item [1]: "IntervalTier"', "! 3", "xmin = 4\n5"])


@given(st.lists(LABELS, min_size=1, max_size=5), LABELS, st.sampled_from(FORMS))
def test_any_label_comes_back_as_it_was_written(labels, name, form):
    assert parse_textgrid(textgrid_text(tier(labels, name), form=form)) == [tier(labels, name)]


TIMES = (st.integers(0, 20) | st.floats(0, 20)).map(lambda time: round(time / 2, 6))


@given(st.sets(TIMES, min_size=1, max_size=8).map(sorted), st.lists(st.none() | LABELS, min_size=8), LABELS)
def test_a_textgrid_is_written_byte_for_byte_as_praatio_writes_it(times, labels, name):
    """The first release wrote with praatio, and a batch knows those files as its own by their bytes."""
    intervals = [(*span, label) for span, label in zip(pairwise(times), labels, strict=False) if label is not None]
    points = [(time, label) for time, label in zip(times, labels, strict=False) if label is not None]
    extent = {"xmin": 0, "xmax": times[-1]}
    grid = [
        {"class": "IntervalTier", "name": name, "entries": list(intervals), **extent},
        {"class": "TextTier", "name": name, "entries": list(points), **extent},
    ]
    expected = getTextgridAsStr({"tiers": grid, **extent}, "long_textgrid", includeBlankSpaces=True)
    assert format_textgrid(times[-1], {name: intervals}, {name: points}) == expected


@given(st.sampled_from(FORMS), st.data())
def test_a_cut_off_file_is_never_taken_for_a_whole_one(form, data):
    text = textgrid_text(tier("a b c", "words"), tier("p a t"), form=form).rstrip()
    with pytest.raises(InputError):
        parse_textgrid(text[: data.draw(st.integers(0, len(text) - 1))])


def test_times_may_be_negative_or_have_an_exponent_and_comments_and_point_tiers_are_skipped():
    text = '-1 1 <exists> 2 ! 2 tiers\n"TextTier" "tones" -1 1 1 0.5 "H*"\n"IntervalTier" "cv" -1 1 1 -0.5 1e-05 "v"'
    assert [each.intervals for each in parse_textgrid(HEADER + text)] == [(Interval(-0.5, 0.00001, "v"),)]


@pytest.mark.parametrize(
    ("intervals", "cause"),
    [
        ('2 0 0.6 "a" 0.5 1 "b"', "overlap at 0.5 s"),
        ('1 1 0 "a"', "ends before it starts"),
        ('1 0 0,5 "a"', "'0,5' is not a number"),
        ('1 0 0.5 "a" 0.5 1 "b"', "holds more than"),
    ],
)
def test_a_faulty_tier_is_refused_with_its_line(intervals, cause):
    with pytest.raises(InputError, match=f"line 4: .*{cause}"):
        parse_textgrid(f'{HEADER}0 1 <exists> 1 "IntervalTier" "phones" 0 1\n{intervals}')


def test_tiers_that_share_a_name_are_all_kept():
    tiers = [tier("1 0", "reduction"), tier("1 1", "reduction")]
    assert parse_textgrid(textgrid_text(*tiers)) == tiers


@pytest.mark.parametrize(
    ("words", "phones"), [("words", "phones"), ("Anna - words", "Anna - phones"), ("ORT-MAU", "MAU"), ("Word", "Phone")]
)
def test_tiers_are_found_by_the_names_that_aligners_give_them(words, phones):
    tiers = [tier("x", "KAN-MAU"), tier("x", phones), tier("x", words)]
    assert (find_tier(tiers, "words").name, find_tier(tiers, "phones").name) == (words, phones)


def test_a_lone_tier_holds_the_phones_unless_it_is_called_words():
    assert find_tier([tier("c v", "Mary")], "phones").name == "Mary"
    with pytest.raises(InputError, match=r"no tier of phones.*'words'"):
        find_tier([tier("a", "words")], "phones")


def test_two_speakers_tiers_are_named_and_neither_is_guessed():
    tiers = [tier("x", "Anna - phones"), tier("x", "Ben - phones")]
    with pytest.raises(InputError, match="'Anna - phones', 'Ben - phones'"):
        find_tier(tiers, "phones")
    assert find_tier(tiers, "phones", "ben - phones") is tiers[1]


def test_real_files_are_read_as_praatio_reads_them(corpora):
    for path in sorted((corpora / "timit-sample" / "labels").iterdir())[:10]:
        theirs = [(t.name, [tuple(entry) for entry in t.entries]) for t in openTextgrid(str(path), True).tiers]
        assert [(t.name, [(i.start, i.end, i.label) for i in t.intervals]) for t in read_textgrid(path)] == theirs
