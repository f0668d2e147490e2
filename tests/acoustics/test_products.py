import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from legato.acoustics.products import matrix_product


@given(st.integers(0, 100), st.integers(1, 600), st.integers(1, 600))
def test_a_stack_of_products_is_the_whole_product(height, inner, width):
    rng = np.random.default_rng(height)
    rows, matrix = rng.random((height, inner), np.float32), rng.random((inner, width), np.float32)
    np.testing.assert_allclose(matrix_product(rows, matrix), rows.astype(float) @ matrix, rtol=1e-4)
