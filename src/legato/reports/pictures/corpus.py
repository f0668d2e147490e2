"""A corpus's speakers by level or by first language, on the baseline planes and in the deep features."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from legato.reports.cohort import Grouping
from legato.reports.pictures import canvas
from legato.reports.pictures.planes import NATIVE_LABEL, NATIVE_STYLE, draw_references, label_references
from legato.reports.placement import Array, Plane
from legato.rhythm.intervals import Pauses

MOST_POINTS = 600
"""More would hide each other, and swell the page. A group's mean is still that of all its speakers."""
LEGEND_ROW_INCHES = 0.18


def draw_baseline(grouping: Grouping, plane: Plane, pauses: Pauses) -> Figure:
    groups = {
        name: np.array([each.measures[plane.columns] for each in group]) for name, group in grouping.groups.items()
    }
    with canvas.house_style():
        figure, [axes] = canvas.new_figure(extra_height=LEGEND_ROW_INCHES * len(groups) / 2)
        axes.set_title(f"{grouping.title}: baseline features")
        axes.margins(0.1)
        canvas.add_legend(figure, [*_draw_groups(axes, groups), *draw_references(axes, plane, pauses)])
        canvas.freeze_layout(figure)
        label_references(axes, plane, pauses, [points.mean(axis=0) for points in groups.values()])
    return figure


def draw_deep(grouping: Grouping, native_embeddings: Array | None = None) -> Figure | None:
    """The first two principal components. None where there are no deep features, or too few speakers for a plane."""
    found = {
        name: np.array(embeddings, np.float64)
        for name, group in grouping.groups.items()
        if (embeddings := [each.embedding for each in group if each.embedding is not None])
    }
    if not found:
        return None
    everyone = np.vstack([*found.values(), *([] if native_embeddings is None else [native_embeddings])])
    if len(everyone) < 3:
        return None
    centre = everyone.mean(axis=0)
    _, strengths, directions = np.linalg.svd(everyone - centre, full_matrices=False)
    shares, basis = strengths**2 / max((strengths**2).sum(), np.finfo(float).tiny), directions[:2].T
    # A component's sign depends on the order of the rows, which would mirror one picture of the speakers in the next.
    basis = basis * np.sign(basis[np.abs(basis).argmax(axis=0), [0, 1]])
    with canvas.house_style():
        figure, [axes] = canvas.new_figure(extra_height=LEGEND_ROW_INCHES * len(found) / 2)
        axes.set_title(f"{grouping.title}: deep features")
        axes.set_xlabel(f"Principal component 1 ({shares[0]:.0%} of variance)")
        axes.set_ylabel(f"Principal component 2 ({shares[1]:.0%})")
        series = _draw_groups(axes, {name: (points - centre) @ basis for name, points in found.items()})
        if native_embeddings is not None:
            series.append((axes.scatter(*((native_embeddings - centre) @ basis).T, **NATIVE_STYLE), NATIVE_LABEL))
        canvas.add_legend(figure, series)
        canvas.freeze_layout(figure)
    return figure


def _draw_groups(axes: Axes, groups: Mapping[str, Array]) -> list[tuple[Any, str]]:
    step = math.ceil(sum(map(len, groups.values())) / MOST_POINTS)
    series = []
    for (name, points), (colour, marker) in zip(groups.items(), canvas.series_styles(), strict=False):
        axes.scatter(points[::step, 0], points[::step, 1], 24, colour, marker=marker, alpha=0.6, linewidths=0)
        x, y = points.mean(axis=0)
        mean = axes.scatter(x, y, 90, colour, marker=marker, edgecolors=canvas.INK, zorder=4)
        series.append((mean, f"{canvas.short_label(name)} ({len(points)})"))
    return series
