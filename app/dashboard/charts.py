"""A family's charts as Plotly figures. Colours are the style sheet's variables, which the browser fills in.

Plotly reads labels as HTML, so users' text is escaped here as well as in the templates.
"""

from collections.abc import Sequence
from html import escape
from math import log10
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from app.dashboard.wording import UNITS, amount, interval, measure, percent, setting, titled
from app.domain.family import Kpi
from app.domain.gain import Gain
from app.services.overviews.family import Overview, Pair
from app.services.overviews.instance_map import InstanceMap
from app.services.overviews.summaries import Served

if TYPE_CHECKING:
    from app.evaluation.report import Evaluation, Score

Figure = dict[str, Any]
ACCENT, WORSE, FAINT, INK = "var(--accent)", "var(--worse)", "var(--faint)", "var(--ink)"
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")
"""One for each configuration that has a colour of its own; the rest share a grey."""
COMPARED = ("default", "family-best", "auto", "oracle")
DRAWN_PAIRS, LONGEST_LABEL = 500, 36
PERCENT = {"tickformat": ".0%", "zeroline": True, "tickangle": 0}


def of(overview: Overview) -> dict[str, Figure | None]:
    """None where there is nothing to draw."""
    summary, campaign = overview.summary, overview.campaign
    return {
        "choices": _choices(overview.evaluation) if overview.evaluation else None,
        "pairs": _pairs(overview, summary.status.kpi),
        "map": _map(overview.map, summary.served) if overview.map and summary.served else None,
        "parameters": _parameters(campaign["ablation"]) if campaign and campaign["ablation"] else None,
        "progress": _progress(campaign) if campaign else None,
    }


def _text(text: str) -> str:
    return escape(text, quote=False)


def _title(text: str) -> dict[str, Any]:
    return {"title": {"text": _text(text)}}


def _name(instance: str | None) -> str:
    return _text(instance or "Unnamed instance")


def _whiskers(gains: Sequence[Gain]) -> dict[str, Any]:
    above, below = [gain.high - gain.mean for gain in gains], [gain.mean - gain.low for gain in gains]
    return {"array": above, "arrayminus": below, "color": INK, "thickness": 1.2, "width": 4}


def _bars(labels: Sequence[str], shares: Sequence[float], axis: str, **trace: Any) -> Figure:
    """Rows are numbered, since labels may look like numbers or be cut to the same text."""
    rows = list(range(len(labels)))
    ticks = {"tickvals": rows, "ticktext": labels, "range": [len(rows) - 0.5, -0.5], "showgrid": False}
    bars = {"type": "bar", "orientation": "h", "x": shares, "y": rows, "width": min(0.55, 0.14 * len(rows))}
    return {"data": [bars | trace], "layout": {"xaxis": PERCENT | _title(axis), "yaxis": ticks}}


def _choices(evaluation: "Evaluation") -> Figure | None:
    scores = [score for score in evaluation.scores if score.name in COMPARED]
    if not any(score.gain for score in scores if score.name != evaluation.baseline):
        return None
    gains = [score.gain or Gain(0, 0, 0) for score in scores]
    colours = [
        FAINT if not score.held_out else ACCENT if gain.mean > 0 else WORSE
        for score, gain in zip(scores, gains, strict=True)
    ]
    return _bars(
        [f"{titled(score.name)}<br>{_outcome(score, evaluation)}" for score in scores],
        [gain.mean for gain in gains],
        f"Gain over the {titled(evaluation.baseline).lower()}",
        error_x=_whiskers(gains),
        marker={"color": colours},
        hovertext=list(map(interval, gains)),
    )


def _outcome(score: "Score", evaluation: "Evaluation") -> str:
    if score.name == evaluation.baseline:
        return "baseline"
    if score.gain is None:
        return "too few runs"
    return percent(score.gain.mean) + f" on {score.compared:,} instances" * (
        score.compared < evaluation.instances
    )


def _pairs(overview: Overview, kpi: Kpi) -> Figure | None:
    pairs = overview.pairs
    if not pairs:
        return None
    worse = set(overview.slowdowns)
    better = [pair for pair in pairs if pair not in worse]
    values = [value for pair in pairs for value in (pair.baseline, pair.recommended)]
    low, high = min(values), max(values)
    logarithmic = low > 0 and high > 20 * low
    ends = (log10(low), log10(high)) if logarithmic else (low, high)
    margin = 0.06 * (ends[1] - ends[0]) or 1
    span = [ends[0] - margin, ends[1] + margin]
    axis = {
        "range": span,
        **({"type": "log", "dtick": 1 if high > 300 * low else "D2"} if logarithmic else {}),
    }
    start, end = (10**value if logarithmic else value for value in span)
    equal = {"type": "line", "x0": start, "y0": start, "x1": end, "y1": end, "layer": "below"}
    baseline = "Family best" if overview.summary.status.default is None else "Default"
    unit = f" ({UNITS[kpi.name]})" if kpi.name in UNITS else ""
    return {
        "data": [
            _dots(better, "As good or better", kpi, ACCENT, "circle", len(pairs)),
            _dots(overview.slowdowns, "Worse", kpi, WORSE, "diamond", len(pairs)),
        ],
        "layout": {
            "xaxis": axis | _title(f"{baseline}: {measure(kpi.name)}{unit}"),
            "yaxis": axis | _title(f"Recommended{unit}"),
            "shapes": [equal | {"line": {"color": FAINT, "width": 1.5}}],
            "showlegend": True,
        },
    }


def _dots(pairs: Sequence[Pair], name: str, kpi: Kpi, colour: str, symbol: str, among: int) -> dict[str, Any]:
    """Thinned evenly by how far each is from the line, so that the furthest always shows."""
    ordered = sorted(pairs, key=lambda pair: -abs(pair.recommended - pair.baseline))[
        :: -(-among // DRAWN_PAIRS)
    ]
    return {
        "name": name,
        "mode": "markers",
        "x": [pair.baseline for pair in ordered],
        "y": [pair.recommended for pair in ordered],
        "marker": {"color": colour, "symbol": symbol, "size": 9 if among < 100 else 6, "opacity": 0.75},
        "hovertext": [
            f"{_name(pair.instance)}<br>{amount(pair.baseline, kpi.name)} → {amount(pair.recommended, kpi.name)}"
            for pair in ordered
        ],
    }


def _map(plane: InstanceMap, served: Served) -> Figure:
    groups, traces = served.chosen.clip(max=len(SYMBOLS)), []
    for group in range(groups.max() + 1):
        rows, own = (groups == group).nonzero()[0], group < len(SYMBOLS)
        marker = {"color": f"var(--series-{group})", "symbol": SYMBOLS[group]} if own else {"color": FAINT}
        traces.append(
            {
                "name": ascii_uppercase[group] if own else "Others",
                "mode": "markers",
                "x": plane.points[rows, 0].tolist(),
                "y": plane.points[rows, 1].tolist(),
                "marker": marker | {"size": 9 if len(groups) < 100 else 6, "opacity": 0.75},
                "hovertext": [_name(plane.names[row]) for row in rows],
            }
        )
    across, up = map(_title, plane.axes)
    return {"data": traces, "layout": {"xaxis": across, "yaxis": up, "showlegend": len(traces) > 1}}


def _parameters(ablation: Sequence[dict[str, Any]]) -> Figure:
    names, shares = [entry["parameter"] for entry in ablation], [entry["contribution"] for entry in ablation]
    return _bars(
        [_text(name if len(name) <= LONGEST_LABEL else f"…{name[1 - LONGEST_LABEL :]}") for name in names],
        shares,
        "Estimated saving",
        marker={"color": [ACCENT if share > 0 else WORSE for share in shares]},
        hovertext=[
            _text(f"{entry['parameter']} = {setting(entry['value'])}: {percent(entry['contribution'])}")
            for entry in ablation
        ],
    )


def _progress(campaign: dict[str, Any]) -> Figure:
    seconds, gains = ([point[key] for point in campaign["trajectory"]] for key in ("seconds", "gain"))
    traces = [
        {
            "name": "Estimated in the search",
            "mode": "lines+markers",
            "x": seconds,
            "y": gains,
            "line": {"color": FAINT, "shape": "hv", "width": 2},
            "marker": {"size": 4},
            "hovertext": [
                f"{percent(gain)} after {amount(at)} s" for at, gain in zip(seconds, gains, strict=True)
            ],
        }
    ]
    if measured := campaign.get("check", {}).get("gain"):
        gain = Gain(**measured)
        traces.append(
            {
                "name": "Measured in the check",
                "mode": "markers",
                "x": [max(campaign["seconds"], *seconds)],
                "y": [gain.mean],
                "error_y": _whiskers([gain]),
                "marker": {"color": ACCENT, "size": 11},
                "hovertext": [f"{percent(gain.mean)} ({interval(gain)})"],
            }
        )
    from_zero = {"rangemode": "tozero"}
    axes = {"xaxis": from_zero | _title("Budget used (s)"), "yaxis": from_zero | PERCENT | _title("Saving")}
    return {"data": traces, "layout": axes | {"showlegend": True}}
