"""Arithmetic that instruments share, and that no model needs."""

from collections.abc import Iterator

import numpy as np

from instruments.model import Array


def unit_rows(vectors: Array) -> Array:
    """Each row scaled to length 1, so that the dot product of two is their cosine. Zeros stay zeros."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))


def highest_in_rows(values: Array, count: int) -> Iterator[tuple[list[int], Array]]:
    """The column and the value of each row's highest cell, then of its second highest, and so on."""
    left, rows = values.astype(float), np.arange(len(values))
    for _ in range(count):
        columns = left.argmax(axis=1)
        yield columns.tolist(), left[rows, columns]
        left[rows, columns] = -np.inf
