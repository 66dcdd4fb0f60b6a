"""The pictures of a report."""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mightnot.report.runs import Run, dig
from mightnot.report.tables import factor_names

# Okabe and Ito's colours, which stay apart under colour blindness.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # Names come from users' recipes: a dollar sign in one is not mathematics.
    "text.parse_math": False,
}
_PUBLISHED = "#7b3fb0"
_PANELS_A_ROW = 4
_DOTS_AN_INCH = 150


@dataclass(frozen=True)
class Picture:
    description: str
    png: bytes
    width: int

    @property
    def source(self) -> str:
        """A data URI, so that the page is one file."""
        return "data:image/png;base64," + base64.b64encode(self.png).decode()


@rc_context(_STYLE)
def latent_picture(run: Run) -> Picture | None:
    """For each factor, its latent's histogram and content's t-SNE, coloured by class."""
    factors = [factor for factor in run.get("factors") if run.get("plots", "histograms", factor["name"])]
    tsne = run.get("plots", "tsne")
    if not factors:
        return None
    figure, panels = _panels(len(factors) * (2 if tsne else 1))
    for factor, axes in zip(factors, panels, strict=False):
        _histogram(axes, factor, run.get("plots", "histograms", factor["name"]))
    for factor, axes in zip(factors, panels[len(factors) :], strict=False):
        labels = np.array(tsne["labels"][factor["name"]])
        colours = [_colour(label) if label >= 0 else "#dddddd" for label in labels]
        axes.scatter(tsne["x"], tsne["y"], c=colours, s=5, alpha=0.7, linewidths=0)
        axes.set(title=f"t-SNE of content, by {factor['name']}", xticks=[], yticks=[])
    return _picture(figure, f"The latents of {run.label} with seed {run.get('recipe', 'seed')}, coloured by class")


@rc_context(_STYLE)
def gap_picture(runs: Sequence[Run], protocol: str) -> Picture | None:
    names = [name for name in factor_names(runs) if any(run.get(protocol, "mig", name) for run in runs)]
    if not names:
        return None
    figure, panels = _panels(len(names), columns=2, size=(5.5, 1.1 + 0.32 * len(runs)))
    for name, axes in zip(names, panels, strict=True):
        for place, run in enumerate(runs):
            if values := [value for seed in run.each(protocol, "mig", name, "values") for value in seed]:
                box = {"facecolor": "#cfe4f3"}
                sideways = {"orientation": "horizontal"}
                axes.boxplot(values, positions=[place], widths=0.6, patch_artist=True, boxprops=box, **sideways)
            if protocol == "paper" and (read_off := dig(run.published, "mig", name, "signed")):
                marks = axes.plot(float(read_off.lstrip("≈")), place, "D", color=_PUBLISHED, ms=5)
                axes.legend(marks, ["the paper"], fontsize=8, loc="lower right", bbox_to_anchor=(1, 1), borderpad=0)
        axes.set_yticks(range(len(runs)), [run.heading for run in runs])
        axes.set(title=name, xlabel="signed MIG over resamples", ylim=(len(runs) - 0.5, -0.5))
        axes.grid(axis="x", alpha=0.3)
    return _picture(figure, f"Box plots of the mutual information gap, {protocol} protocol")


@rc_context(_STYLE)
def training_picture(runs: Sequence[Run]) -> Picture | None:
    histories = [(index, run, history) for index, run in enumerate(runs) for history in run.each("training", "history")]
    logged = [entry for _, _, history in histories for entry in history]
    names = dict.fromkeys(name for part in ("train", "dev") for entry in logged for name in entry.get(part) or {})
    if not names:
        return None
    figure, panels = _panels(len(names), size=(3, 2.1))
    lines = {}
    for name, axes in zip(names, panels, strict=True):
        for index, run, history in histories:
            for part, style in (("train", ":"), ("dev", "-")):
                points = [(entry["step"], dig(entry, part, name)) for entry in history]
                if points := [point for point in points if point[1] is not None]:
                    drawn = axes.plot(*zip(*points, strict=True), style, color=_colour(index), marker=".", ms=3)
                    lines[f"{run.label}, {part}"] = drawn[0]
        axes.set(title=name, xlabel="step")
        axes.locator_params(nbins=4)
    figure.legend(lines.values(), lines, loc="outside upper center", ncols=min(len(lines), len(names), 5))
    return _picture(figure, "Training curves")


def _histogram(axes: Axes, factor: Mapping[str, Any], histogram: Mapping[str, Any]) -> None:
    for index, (value, counts) in enumerate(zip(factor["classes"], histogram["counts"], strict=True)):
        field = factor["field"]
        label = (field if value else f"not {field}") if isinstance(value, bool) else str(value)
        axes.stairs(counts, histogram["edges"], fill=True, alpha=0.6, color=_colour(index), label=label)
    projected = ", first component" if histogram["projected"] else ""
    axes.set(title=f"{factor['name']} latent{projected}", ylabel="rows")
    axes.legend(fontsize=8)


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def _panels(
    count: int, columns: int = _PANELS_A_ROW, size: tuple[float, float] = (3, 2.6)
) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def _picture(figure: Figure, description: str) -> Picture:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=_DOTS_AN_INCH, metadata={"Software": None})
    return Picture(description, image.getvalue(), round(figure.get_figwidth() * 96))
