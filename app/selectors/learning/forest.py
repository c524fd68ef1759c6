"""A grown forest as flat arrays, which NumPy walks for all trees at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from app.selectors.learning.trees import Tree
from app.stats.arrays import Floats, Ints

ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Forest:
    """Every array has one entry for each node. A node's right child follows its left one."""

    roots: Ints
    depth: int
    feature: Ints
    threshold: Floats
    left: Ints
    """A leaf is its own left child, and nothing passes its threshold."""
    leaf: NDArray[np.int32]
    """A leaf's line in `scores`."""
    scores: NDArray[np.float32]

    @classmethod
    def of(cls, trees: list[Tree], scores: Floats, points: Floats, values: Floats) -> "Forest":
        """The trees were grown on `points`, the ranks of `values`. The forest takes values as they are."""
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        feature, threshold, left, right = (
            np.concatenate([getattr(tree, name) for tree in trees])
            for name in ("feature", "threshold", "children_left", "children_right")
        )
        split = left >= 0
        for column in range(points.shape[1]):
            here = feature == column
            ranks, first = np.unique(points[:, column], return_index=True)
            threshold[here] = np.interp(threshold[here], ranks, values[first, column])
        start = np.repeat(roots, sizes)
        order = np.concatenate([roots, np.column_stack([left + start, right + start])[split].ravel()])
        place = np.argsort(order)
        return cls(
            roots=np.arange(len(trees)),
            depth=max(tree.max_depth for tree in trees),
            feature=np.where(split, feature, 0)[order],
            threshold=np.where(split, threshold, np.inf)[order],
            left=np.where(split, place[left + start], place)[order],
            leaf=(np.cumsum(~split, dtype=np.int32) - 1)[order],
            scores=scores[~split].astype(np.float32),
        )

    def lowest(self, values: Floats) -> Ints:
        """For each row, the column whose scores sum lowest over the leaves that the row reaches."""
        if len(values) > ROWS_AT_ONCE:
            starts = range(0, len(values), ROWS_AT_ONCE)
            return np.concatenate([self.lowest(values[start : start + ROWS_AT_ONCE]) for start in starts])
        rows, width = values.shape
        flat, node = values.ravel(), self.roots.repeat(rows)
        offset = np.tile(np.arange(rows) * width, len(self.roots)) if rows > 1 else None
        for _ in range(self.depth):
            feature = self.feature.take(node)
            if offset is not None:
                feature += offset
            node = self.left.take(node) + (flat.take(feature) > self.threshold.take(node))
        scores = self.scores.take(self.leaf[node], axis=0)
        return scores.reshape(len(self.roots), rows, scores.shape[1]).sum(axis=0).argmin(axis=1)
