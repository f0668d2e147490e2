"""What all the pictures share: their look, their labels, and how they are saved.

Every series has its own shape, so that colour only repeats it.
"""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from threading import RLock
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from legato.reports.printable import printable

INK, QUIET, FAINT = "#1f2a2e", "#5a676c", "#e6e9e7"
PANEL_INCHES = (4.3, 4.5)
"""One panel is legible at a phone's width."""
DOTS_PER_INCH = 150
LONGEST_LABEL = 28
LABEL_OFFSETS = [(x * reach, y * reach) for reach in (1, 2.6) for x, y in ((5, 0), (-5, 0), (0, 5), (0, -5))]
LABEL_OFFSETS += [(x * reach, y * reach) for reach in (3, 9, 16) for x in (1, -1) for y in (1, -1)]
"""In points, from the most to the least wanted."""
MARKER_POINTS = 7

_COLOURS = ("#0b6e75", "#c2570c", "#5b4b9e", "#3f7d20", "#b0306a", "#1f63b5", "#8a6d00", "#7a4a32")
_MARKERS = "Ds^v*pX>"
SERIES = len(_MARKERS)

_STYLE: dict[str, Any] = {
    "text.parse_math": False,  # A name may hold dollar signs.
    "svg.fonttype": "none",  # The viewer's fonts have scripts that Matplotlib's lacks.
    "svg.hashsalt": "legato",
    "font.sans-serif": ["DejaVu Sans", "Helvetica Neue", "Arial"],
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.handletextpad": 0.3,
    "legend.columnspacing": 1,
    **dict.fromkeys(("text.color", "axes.labelcolor"), INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), QUIET),
}
_LABEL_STYLE: dict[str, Any] = {
    "size": 8.5,
    "ha": "center",
    "va": "center",
    "bbox": {"facecolor": "white", "alpha": 0.65, "linewidth": 0, "boxstyle": "round,pad=0.08"},
    "zorder": 2.5,  # Over the native readers, and under the speakers.
}
_UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_settings_lock = RLock()


@contextmanager
def house_style() -> Iterator[None]:
    """Matplotlib's settings are global, so one thread draws at a time, and a user's own settings are put back."""
    with _settings_lock, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from font|Matplotlib currently does not support")
        yield


def new_figure(panels: int = 1, extra_height: float = 0) -> tuple[Figure, list[Axes]]:
    width, height = PANEL_INCHES
    figure = Figure((width * panels, height + extra_height), layout="constrained")
    return figure, list(figure.subplots(1, panels, squeeze=False)[0])


def series_styles() -> Iterator[tuple[str, str]]:
    """Each series' colour and marker."""
    return cycle(zip(_COLOURS, _MARKERS, strict=True))


def short_label(text: str) -> str:
    """The end is kept, since that is where the names of files differ."""
    text = "".join(character for character in printable(text) if character.isprintable())
    return text if len(text) <= LONGEST_LABEL else f"…{text[1 - LONGEST_LABEL :]}"


def add_legend(figure: Figure, series: Sequence[tuple[Any, str]], columns: int = 2) -> None:
    # Matplotlib leaves out a label that begins with an underscore, so the texts are set afterwards.
    legend = figure.legend(
        [handle for handle, _ in series], ["-"] * len(series), loc="outside lower center", ncols=columns
    )
    for text, (_, label) in zip(legend.get_texts(), series, strict=True):
        text.set_text(label)


def freeze_layout(figure: Figure) -> None:
    """Fix the layout, so that labels can be placed by where the points lie on the page."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")


def label_points(axes: Axes, labels: Sequence[tuple[str, float, float]], others: Sequence[Sequence[float]]) -> None:
    """Put each label on the side of its point where it hides least. Call `freeze_layout` first."""
    scale = axes.figure.dpi / 72
    centres = axes.transData.transform([*((x, y) for _, x, y in labels), *others]) if labels else np.empty((0, 2))
    taken = [Bbox(np.array([centre, centre])).padded(MARKER_POINTS * scale / 2) for centre in centres]
    for (text, x, y), centre in zip(labels, centres, strict=False):
        note = axes.annotate(text, (x, y), (0, 0), textcoords="offset points", **_LABEL_STYLE)
        half = np.array(note.get_window_extent().size) / 2
        shifts = [np.array(offset) * scale + np.sign(offset) * half for offset in LABEL_OFFSETS]
        boxes = [Bbox(np.array([centre + shift - half, centre + shift + half])) for shift in shifts]
        costs = [sum(_overlap(box, other) for other in taken) - _overlap(box, axes.bbox) for box in boxes]
        best = int(np.argmin(np.round(costs)))
        note.xyann = tuple(shifts[best] / scale)
        taken.append(boxes[best])
        if max(map(abs, LABEL_OFFSETS[best])) > MARKER_POINTS:
            end = axes.transData.inverted().transform(centre + np.array(LABEL_OFFSETS[best]) * scale)
            axes.plot([x, end[0]], [y, end[1]], color=QUIET, linewidth=0.6, scalex=False, scaley=False)


def _overlap(a: Bbox, b: Bbox) -> float:
    (a_low, a_high), (b_low, b_high) = a.get_points().tolist(), b.get_points().tolist()
    width, height = (max(0, min(a_high[axis], b_high[axis]) - max(a_low[axis], b_low[axis])) for axis in (0, 1))
    return width * height


def render(figure: Figure, format_: str) -> bytes:
    """`format_` is `png`, `svg` or `pdf`."""
    file = io.BytesIO()
    with house_style():
        figure.savefig(file, format=format_, dpi=DOTS_PER_INCH, metadata=_UNDATED.get(format_))
    return file.getvalue()
