import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legato.corpus.ratings import read_ratings
from legato.errors import InputError
from legato.training.folds import speaker_folds


def test_experts_marks_and_insertions_are_carried_over_to_our_phones(tmp_path):
    word = {"accuracy": [4, 8], "stress": [5, 10], "phones": ["[] {TR} [AX] IY (T) [AX S]", "T R IY1 T"]}
    sentence = {"id": "a", "words": [word]} | dict.fromkeys(("accuracy", "fluency", "prosodic", "total"), (6, 6, 9))
    (tmp_path / "r.jsonl").write_text(json.dumps(sentence))
    rated = read_ratings(tmp_path / "r.jsonl")["a"]
    (marks,), ours = rated.words, ["T", "R", "IY1", "T"]
    assert (rated.marks, marks.accuracy, marks.misplaced_stress) == ((6.5,) * 4, 6, 0.5)
    assert marks.of_phones(ours) == [1.5, 1.5, 2, 1]
    assert marks.inserted_among(ours) == [[(0, None), (2, "AH"), (4, "AH"), (4, "S")], []]


def test_another_kind_of_file_is_not_taken_for_ratings(tmp_path):
    (tmp_path / "r.jsonl").write_text('{"id": "a"}')
    with pytest.raises(InputError, match="not ratings"):
        read_ratings(tmp_path / "r.jsonl")


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.floats(0, 10))), st.integers(2, 6), st.booleans())
def test_a_speaker_has_one_fold_and_no_fold_is_empty(items, count, stratified):
    speakers, marks = zip(("y", 1), ("z", 2), *items, strict=True)
    folds = speaker_folds(speakers, count, marks if stratified else None)
    assert len(set(zip(speakers, folds, strict=True))) == len(set(speakers))
    assert set(folds) == set(range(min(count, len(set(speakers)))))


def test_each_fold_gets_weak_and_strong_speakers():
    marks = np.repeat([2, 9], 4)
    folds = speaker_folds(list("abcdefgh"), 4, marks)
    assert all(sorted(marks[folds == fold]) == [2, 9] for fold in range(4))
