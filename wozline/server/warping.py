"""Finds when each token is spoken from where Whisper's alignment heads look, by dynamic time warping."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from wozline.server.features import Floats

_SMOOTHING = 7  # frames


def first_frames(scores: Floats) -> list[int]:
    """`scores` is attention before the softmax, by head, token and frame."""
    weights = np.exp(scores - scores.max(axis=2, keepdims=True))
    weights /= weights.sum(axis=2, keepdims=True)
    weights = (weights - weights.mean(axis=1, keepdims=True)) / (weights.std(axis=1, keepdims=True) + 1e-10)
    padded = np.pad(weights, ((0, 0), (0, 0), (_SMOOTHING // 2,) * 2), "reflect")
    smooth = (np.median(sliding_window_view(head, _SMOOTHING, axis=1), axis=2) for head in padded)
    return best_path(np.asarray(sum(smooth)))


def best_path(gains: Floats) -> list[int]:
    """Where the richest path from corner to corner enters each row. It steps right, down or both."""
    reached = np.cumsum(gains[0])
    rows = []
    for row in gains[1:]:
        diagonal = np.append(-np.inf, reached[:-1])
        sums = np.cumsum(row)
        entering = np.maximum(reached, diagonal) - (sums - row)
        rows.append((entering, diagonal >= reached))
        reached = sums + np.maximum.accumulate(entering)
    column, firsts = gains.shape[1] - 1, []
    for entering, diagonally in reversed(rows):
        firsts.append(int(entering[: column + 1].argmax()))
        column = firsts[-1] - int(diagonally[firsts[-1]])
    return [0, *reversed(firsts)]
