import functools
import math

import numpy as np
import pytest

from wozline.server.warping import best_path


def richest(gains):
    """By trying every step: the path's sum, and where it enters each row."""

    @functools.cache
    def to(row, column):
        if row < 0 or column < 0:
            return (0, ()) if row == column else (-math.inf, ())
        down = max(to(row - 1, column), to(row - 1, column - 1))
        total, entries = max(to(row, column - 1), (down[0], (*down[1], column)))
        return total + gains[row, column], entries

    return list(to(len(gains) - 1, gains.shape[1] - 1)[1])


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (6, 1), (5, 40), (12, 7)])
def test_path_is_the_richest(shape):
    for gains in np.random.default_rng(0).normal(size=(20, *shape)):
        assert best_path(gains) == richest(gains)
