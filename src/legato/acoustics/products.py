"""Matrix products that stay on the calling thread."""

import numpy as np
from numpy.typing import NDArray

MOST_MULTIPLICATIONS = 2**18
"""OpenBLAS shares a larger product between threads. On a busy computer each then waits milliseconds for the others."""


def matrix_product(rows: NDArray[np.float32], matrix: NDArray[np.float32]) -> NDArray[np.float32]:
    """`rows @ matrix`, as a stack of small products."""
    height, (inner, width) = max(MOST_MULTIPLICATIONS // matrix.size, 1), matrix.shape
    stacked = len(rows) // height * height
    product = np.empty((len(rows), width), np.float32)
    np.matmul(rows[:stacked].reshape(-1, height, inner), matrix, out=product[:stacked].reshape(-1, height, width))
    np.matmul(rows[stacked:], matrix, out=product[stacked:])
    return product
