"""Speakers on the %V–ΔC and nPVI–rPVI planes, among native readers and the published values for other languages."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from legato.reports import references
from legato.reports.pictures import canvas
from legato.reports.placement import PLANES, Array, Placement, Plane
from legato.rhythm.intervals import Pauses

NATIVE_STYLE: dict[str, Any] = {
    "marker": "o",
    "s": 17,
    "facecolors": "none",
    "edgecolors": "#7d8a8f",
    "linewidths": 0.9,
}
NATIVE_LABEL = "Native English readers"
NO_REGION = {"files": "too short to place", "groups": "too few speakers to place"}
MARGIN, REGION_MARGIN = 0.14, 0.02
REGION_REACH = 0.4
"""How far a region may widen the view, as a share of it. Past that it is cut, or the landmarks would merge."""
NOTE_CHARACTERS, NOTE_INCHES = 66, 0.14
"""For each panel, and for each line."""

Named = Sequence[tuple[str, Placement]]


def draw_planes(
    speakers: Named, pauses: Pauses, planes: Sequence[Plane] = PLANES, *, sources: bool = True, noun: str = "files"
) -> Figure:
    """`pauses` is the rule that the speakers were placed by. `sources` prints the landmarks' sources on the picture.

    `noun` is what the legend calls them: `files` or `groups`.
    """
    note = textwrap.wrap(references.describe_references(pauses), NOTE_CHARACTERS * len(planes)) if sources else []
    with canvas.house_style():
        figure, panels = canvas.new_figure(len(planes), NOTE_INCHES * len(note))
        for axes, plane in zip(panels, planes, strict=True):
            series = [*_draw_speakers(axes, plane, speakers, noun), *draw_references(axes, plane, pauses)]
            _frame(axes, plane, speakers, pauses)
        if note:
            figure.suptitle("\n".join(note), x=0.01, ha="left", size=8, color=canvas.QUIET)
        canvas.add_legend(figure, series, columns=len(planes) + 1)
        canvas.freeze_layout(figure)
        for axes, plane in zip(panels, planes, strict=True):
            label_references(axes, plane, pauses, [placement.point[plane.columns] for _, placement in speakers])
    return figure


def draw_references(axes: Axes, plane: Plane, pauses: Pauses) -> list[tuple[Any, str]]:
    """Returns their entries for the legend."""
    axes.set(xlabel=plane.x_title, ylabel=plane.y_title)
    series = [(axes.scatter(*references.natives().points(plane, pauses).T, **NATIVE_STYLE, zorder=2), NATIVE_LABEL)]
    if languages := references.published(plane, pauses):
        x, y = [each.x for each in languages], [each.y for each in languages]
        series.append((axes.scatter(x, y, 30, canvas.INK, marker="+", linewidths=1.1, zorder=3), "Published values"))
    return series


def label_references(axes: Axes, plane: Plane, pauses: Pauses, others: Sequence[Array]) -> None:
    labels = [(each.name, each.x, each.y) for each in references.published(plane, pauses)]
    canvas.label_points(axes, labels, [point.tolist() for point in others])


def _draw_speakers(axes: Axes, plane: Plane, speakers: Named, noun: str) -> list[tuple[Any, str]]:
    if len(speakers) > canvas.SERIES:
        colour, marker = next(canvas.series_styles())
        points = np.array([placement.point[plane.columns] for _, placement in speakers])
        dots = axes.scatter(points[:, 0], points[:, 1], 14, colour, marker=marker, alpha=0.6, linewidths=0)
        return [(dots, f"{len(speakers)} {noun} (regions not shown)")]
    series: list[tuple[Any, str]] = []
    for (name, placement), (colour, marker) in zip(speakers, canvas.series_styles(), strict=False):
        x, y = placement.point[plane.columns]
        dot = axes.scatter(x, y, 80, colour, marker=marker, edgecolors="white", zorder=4)
        outline = placement.outline(plane)
        series.append((dot, canvas.short_label(name) + (f" ({NO_REGION[noun]})" if outline is None else "")))
        if outline is not None:
            axes.fill(*outline.T, facecolor=(colour, 0.1), edgecolor=colour, linestyle="--", zorder=1)
    if any(placement.covariance is not None for _, placement in speakers):
        colour = next(canvas.series_styles())[0] if len(speakers) == 1 else canvas.QUIET
        series.append((Patch(facecolor=(colour, 0.1), edgecolor=colour, linestyle="--"), "Likely region"))
    return series


def _frame(axes: Axes, plane: Plane, speakers: Named, pauses: Pauses) -> None:
    points = np.array(
        [
            *references.natives().points(plane, pauses),
            *((each.x, each.y) for each in references.published(plane, pauses)),
            *(placement.point[plane.columns] for _, placement in speakers),
        ]
    )
    low, high = points.min(axis=0), points.max(axis=0)
    span = high - low
    outlines = [placement.outline(plane) for _, placement in speakers] if len(speakers) <= canvas.SERIES else []
    regions = [each + side * REGION_MARGIN * span for each in outlines if each is not None for side in (-1, 1)]
    edges = np.vstack([low - MARGIN * span, high + MARGIN * span, *regions])
    edges = edges.clip(np.maximum(low - REGION_REACH * span, 0), high + REGION_REACH * span)
    (left, bottom), (right, top) = edges.min(axis=0), edges.max(axis=0)
    axes.set(xlim=(left, right), ylim=(bottom, top))
