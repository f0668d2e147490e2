import numpy as np
import pytest

from legato.connected.detector import Pooling


def test_each_weak_form_is_moved_by_the_speakers_other_ones():
    """The departures from natives are 1, 5 (capped) and -2. The last two tokens show no habit, but are moved by it."""
    pooling = Pooling(0.0, {"to": 1.0, "of": 2.0}, speaker_weight=1.0, word_weight=10.0)
    own = np.array([2.0, 9.0, 0.0, 7.0, 3.0])
    outputs = pooling.outputs(own, ["to", "to", "of", "to", "shall"], [True, True, True, False, True])
    assert outputs - own == pytest.approx([3 / 4 + 50 / 3, -1 / 4 + 10 / 3, 6 / 4, 4 / 5 + 60 / 4, 4 / 5])
