from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from legato.acoustics.sounds import SILENCE, sound_of
from legato.alignment.aligner import AlignedPhone
from legato.alignment.convention import phone_times

OFFSETS = {"glide|vowel": -15, "vowel|l": 15, "l|vowel": -20, "vowel|glide": 25}


def aligned(script):
    edges = pairwise([0, *accumulate(frames for _, frames in script)])
    return [
        AlignedPhone(*span, sound_of(phone) if phone else SILENCE, 0, phone)
        for span, (phone, _) in zip(edges, script, strict=True)
    ]


def test_the_vowel_gets_its_transitions_and_the_words_edges_stay():
    segments = aligned([("", 10), ("W", 8), ("EH1", 6), ("L", 10), ("", 5)])
    assert phone_times(segments, OFFSETS) == [(0.1, 0.165), (0.165, 0.255), (0.255, 0.34)]
    assert phone_times(segments, {}) == [(0.1, 0.18), (0.18, 0.24), (0.24, 0.34)]


@given(st.lists(st.tuples(st.sampled_from(["W", "L", "EH1", "T"]), st.integers(1, 9)), min_size=1, max_size=12))
def test_no_phone_vanishes_and_none_overlaps(script):
    times = phone_times(aligned(script), OFFSETS)
    assert all(end - start > 0.0099 for start, end in times)
    assert all(before[1] == after[0] for before, after in pairwise(times))
