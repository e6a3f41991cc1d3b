"""A map as a figure of Matplotlib."""

import textwrap

import numpy as np
from numpy.typing import NDArray

from . import _native

try:
    from matplotlib import patheffects, pyplot
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.transforms import Bbox
except ImportError:
    raise ImportError("`plot` needs Matplotlib: pip install matplotlib") from None

LINE_LENGTH = 18
#: Where a name may stand: how it is aligned with its place, and how many points above it.
STANCES = [("bottom", 5), ("top", -5), ("center", 0), ("bottom", 18), ("top", -18)]


def _draw_rows(ax: Axes, places: NDArray[np.float64], colors: NDArray[np.uint8]) -> bool:
    """Returns whether they fill the cells of a grid."""
    cells = (places - places.min(axis=0)).astype(np.int64)
    width, height = cells.max(axis=0) + 1
    if (places % 1 == 0).all() and 1 < len(places) and int(width) * int(height) <= 20 * len(places):
        image = np.zeros((height, width, 4), np.uint8)
        image[cells[:, 1], cells[:, 0]] = np.column_stack([colors, np.full(len(colors), 255)])
        (left, bottom), (right, top) = places.min(axis=0) - 0.5, places.max(axis=0) + 0.5
        aspect = 1.0 if height > 1 else width / 8
        ax.imshow(image, origin="lower", extent=(left, right, bottom, top), interpolation="nearest", aspect=aspect)
        return True
    size = float(np.clip(60_000 / len(places), 0.2, 40))
    ax.scatter(places[:, 0], places[:, 1], size, colors / 255, linewidths=0, rasterized=len(places) > 5000)
    ax.set_aspect("equal")
    return False


def _write_names(ax: Axes, names: list[tuple[str, list[float]]], are_cells: bool) -> None:
    size, taken = float(np.clip(13 - len(names) / 12, 7, 12)), list[Bbox]()
    halo = [patheffects.withStroke(linewidth=size / 3.5, foreground="white")]
    for name, (x, y) in names:
        lines = textwrap.fill(name, LINE_LENGTH, break_long_words=False, max_lines=3, placeholder=" …")
        for align, lift in sorted(STANCES, key=lambda stance: are_cells and stance[1] != 0):
            text = ax.annotate(lines, (x, y), (0, lift), textcoords="offset points", ha="center", va=align)
            text.set(fontsize=size, color="#1d2329", path_effects=halo, parse_math=False, in_layout=False)
            box, frame = text.get_window_extent(), ax.get_window_extent()
            inward = max(0, frame.x0 - box.x0) - max(0, box.x1 - frame.x1)
            text.set_x(inward * 72 / ax.figure.dpi)
            if text.get_window_extent().count_overlaps(taken) == 0:
                taken.append(text.get_window_extent())
                break
            text.remove()


def draw(
    places: NDArray[np.float64],
    clusters: NDArray[np.int64],
    names: list[str],
    known: list[list[float] | None] | None,
    ax: Axes | None,
) -> Figure:
    """The names are written if it is `known` which have a place of their own."""
    if ax is None:
        side = float(np.clip(6 + len(names) / 16, 6, 13))
        ax = pyplot.figure(figsize=(side, side)).add_axes((0.02, 0.02, 0.96, 0.96))
    planar = np.column_stack([places, np.zeros(len(places))])[:, :2]
    are_cells = _draw_rows(ax, planar, np.array(_native.colors(len(names)), np.uint8)[clusters])
    ax.set_axis_off()
    ax.margins(0.03)
    ax.autoscale_view()
    ax.apply_aspect()
    if known is not None:
        _write_names(ax, _native.name_places(planar, clusters.tolist(), names, known), are_cells)
    figure = ax.figure.figure
    assert isinstance(figure, Figure)
    return figure
