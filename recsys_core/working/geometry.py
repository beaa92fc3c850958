"""The shapes that explain each measure."""

import numpy as np

from ..similarities import Similarity
from ..sparse.arrays import Floats


def arc(radius: float, degrees: float) -> tuple[Floats, Floats]:
    turn = np.radians(np.linspace(0, degrees, 24))
    return radius * np.cos(turn), radius * np.sin(turn)


def arrows(found: Similarity) -> tuple[Floats, Floats]:
    """The tips of the two lists, in the one flat plane that holds them both, x along the axis."""
    first, second = found.lengths
    across, up = arc(second, found.angle)
    return np.array([first, across[-1]]), np.array([0, up[-1]])


def ball(p: float, radius: float) -> tuple[Floats, Floats]:
    """All the points at this Minkowski distance from the origin."""
    turn = np.linspace(0, 2 * np.pi, 97)
    x, y = np.cos(turn), np.sin(turn)
    size = (np.abs(x) ** p + np.abs(y) ** p) ** (1 / p)
    return radius * x / size, radius * y / size


def widest_gaps(x: Floats, y: Floats) -> list[int]:
    """The two positions where the lists differ most, in their own order."""
    return sorted(np.argsort(-np.abs(x - y), kind="stable")[:2].tolist())
