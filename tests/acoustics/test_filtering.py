import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legato.acoustics.filtering import FirFilter


@given(st.integers(0, 200), st.sampled_from([1, 2, 4]), st.integers(1, 12), st.integers(-60, 220), st.integers(0, 99))
def test_a_filter_gives_the_centred_sums_inside_and_beyond_the_sound(size, decimation, quarter, start, count):
    rng = np.random.default_rng(size)
    samples, taps = rng.normal(size=size).astype(np.float32), rng.normal(size=4 * quarter + 1)
    everywhere = np.correlate(np.pad(samples, 2000), taps, "same")
    expected = everywhere[2000 + decimation * np.arange(start, start + count)]
    assert FirFilter(taps, decimation)(samples, start, start + count) == pytest.approx(expected, abs=1e-4)
