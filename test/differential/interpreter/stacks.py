"""Stacked spaces. An op on one is that op on each level of the flat space, and a reduction then combines the levels."""

import numpy as np

from .bounds import Arithmetic, Bounded, joined
from .sites import Site


class StackedSite(Site):
    """A point's levels follow each other."""

    def __init__(self, flat: Site, shapes: list[str], height: int) -> None:
        self.flat, self.height = flat, height
        self.arrange(shapes, {shape: rows.shape[1] * height for shape, rows in flat.rows.items()})

    def under(self, rows: np.ndarray) -> np.ndarray:
        """[row][level], for rows of the flat site."""
        return rows[:, None] * self.height + np.arange(self.height)


def flat_of(site: Site) -> Site:
    return site.flat if isinstance(site, StackedSite) else site


def on_level(site: Site, x: Bounded, level: int) -> Bounded:
    return x[level :: site.height] if isinstance(site, StackedSite) else x


def from_levels(arithmetic: Arithmetic, kind: str, target: Site, levels: list[Bounded]) -> Bounded:
    """`kind` is how to combine them, unless the target has them all."""
    whole = joined(levels, lambda arrays: np.stack(np.broadcast_arrays(*arrays), 1))
    if isinstance(target, StackedSite):
        return whole.each(lambda array: array.reshape(target.size, -1))
    return arithmetic.reduce(kind, whole, 1)


def rows_by_column(site: Site, columns: Site) -> np.ndarray:
    """[column][level]. The field may be on the columns' own points, or hold all over each item."""
    flat = flat_of(site)
    rows = np.arange(flat.size)[:, None] if flat is columns else flat.by_item[columns.item_of_point]
    return site.under(rows[:, 0]) if isinstance(site, StackedSite) else rows
