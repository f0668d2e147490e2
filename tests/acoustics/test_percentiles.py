import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from legato.acoustics.percentiles import median, percentile


@given(st.lists(st.floats(-1000, 1000), min_size=1), st.sampled_from([0, 100]) | st.floats(0, 100))
def test_percentiles_are_numpys(values, percent):
    assert percentile(np.array(values), percent) == pytest.approx(np.percentile(values, percent), abs=1e-9)
    assert median(np.array(values)) == pytest.approx(np.median(values), abs=1e-9)
