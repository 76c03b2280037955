"""Table 1, and the associations as a volcano plot and a list."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from intan.explore.associations import Association
from intan.explore.table_one import Described, can_group, grouping, table_one
from intan.i18n import _
from intan.notation import number, precise
from intan.results import drawing
from intan.results.explore.context import MOST_OPTIONS, Explorer
from intan.results.panels import (
    NEUTRAL,
    Cell,
    Chart,
    Choice,
    Grid,
    Note,
    Panel,
    Row,
    header,
    marker,
    numeric,
)
from intan.results.papers import SHOWN_WHOLE

MOST_DESCRIBED = 100
MOST_LISTED = 300
MOST_POINTS = 3000
MOST_NAMED = 5
DISCOVERY = 0.05
NO_GROUPS = ""


def table_one_panels(explorer: Explorer) -> list[Panel]:
    cohort = explorer.cohort
    categories = [at for at in (cohort.target, *cohort.levels) if at is not None and can_group(cohort, at)]
    names = [cohort.names[at] for at in categories]
    options = {
        name: name
        for place, name in enumerate(names)
        if place < MOST_OPTIONS or name == explorer.query.get("by")
    }
    whole = {NO_GROUPS: _("No groups")}
    by = explorer.choose(
        "by", _("Groups"), options | whole if can_group(cohort, cohort.target) else whole | options
    )
    numbers = _numbers_menu(explorer)
    grid = table_one_grid(explorer, by.value, numbers.value, MOST_DESCRIBED)
    return [by, numbers, grid, *explorer.downloads("table-one", by=by.value, numbers=numbers.value)]


def _numbers_menu(explorer: Explorer) -> Choice:
    options = {
        "auto": _("Median where skewed, else mean"),
        "mean": _("Mean and deviation"),
        "median": _("Median and quartiles"),
    }
    return explorer.choose("numbers", _("Numbers"), options)


def table_one_grid(explorer: Explorer, by: str | None, numbers: str, most: int | None = None) -> Grid:
    cohort = explorer.cohort
    found = table_one(cohort, grouping(cohort, by), most)
    compared = len(found.groups) > 1
    captions = [_("Per cents are of the known values.")]
    if cohort.units is not None:
        captions.append(_("The rows of one object count once, by their mean or their first known category."))
    if len(found.groups) == 2:
        first, second = found.groups
        captions.append(
            _("The standardised difference (SMD) is {second:q} less {first:q}.", first=first, second=second)
        )
    elif compared:
        captions.append(_("The standardised difference (SMD) is the largest between two groups."))
    if compared and any(len(each.levels) > 2 for each in found.columns):
        captions.append(_("A category of many levels has one SMD for them all, with no sign."))
    if most and len(cohort.described) > most:
        captions.append(_("The first {count} columns are shown; the download has them all.", count=most))
    help = _("The difference between groups in standard deviations.")
    rows: list[Row] = [["n", *map(number, found.sizes), "", *[""] * compared]]
    for each in found.columns:
        median = numbers == "median" or (numbers == "auto" and each.skewed)
        rows += (row if compared else row[:-1] for row in _rows(each, median=median))
    return Grid(
        title=_("Table 1"),
        caption=" ".join(captions),
        headings=header(
            _("Column"),
            *(numeric(name) for name in (_("Overall"), *found.groups)),
            numeric(_("Gaps")),
            *[numeric(_("SMD"), 3, help)] * compared,
        ),
        rows=rows,
        scroll_after=SHOWN_WHOLE,
    )


def _rows(described: Described, *, median: bool) -> Iterator[Row]:
    name, figures = described.column, described.figures.tolist()
    ending: Row = [described.missing, described.difference]
    signed = int(len(described.levels) == 2)  # The difference has the second level's sign.
    for at, level in enumerate(described.levels):
        counts = [
            f"{number(int(each[at]))} ({number(100 * each[at] / sum(each), 1)})" if any(each) else "—"
            for each in figures
        ]
        yield [
            _named(f"{name}: {level}, n (%)", doubted=described.doubted),
            *counts,
            *(ending if at == signed else ["", ""]),
        ]
    if described.levels:
        return
    spread = figures[0][1]
    places = max(1, 1 - math.floor(math.log10(spread))) if 0 < spread < math.inf else 1

    def text(value: float) -> str:
        if not math.isfinite(value):
            return "—"
        return (
            number(value, places).replace("-", "−") if places <= 4 and abs(value) < 1e9 else precise(value, 3)
        )

    if median:
        label = _("{name}, median [Q1; Q3]", name=name)
        cells = [f"{text(middle)} [{text(low)}; {text(high)}]" for *_moments, low, middle, high in figures]
    else:
        label = _("{name}, mean (SD)", name=name)
        cells = [f"{text(mean)} ({text(deviation)})" for mean, deviation, *_quartiles in figures]
    yield [_named(label, doubted=described.doubted), *cells, *ending]


def _named(text: str, *, doubted: bool, link: str | None = None) -> Cell:
    return Cell(value=text, link=link, note=_("doubted") if doubted else "", tone="bad" if doubted else None)


def association_panels(explorer: Explorer, most: int = MOST_LISTED) -> list[Panel]:
    tested = [each for each in explorer.associations if each.q is not None]
    found = sum((each.q or 0) < DISCOVERY for each in tested)
    summary = _(
        "Columns with q under {limit}: {found} of {total}. Each is judged alone, and an association is not a "
        "cause: a third thing may lie behind both.",
        limit=DISCOVERY,
        found=found,
        total=len(tested),
    )
    panels: list[Panel] = [Note(text=summary)]
    for finding in explorer.table.profile.findings or ():
        if finding.code in ("site", "batch"):
            warning = _(
                "{name:q} goes with the target, so any of these may be its doing.", name=finding.columns[0]
            )
            panels.append(Note(text=warning, tone="warning"))
    charts = [_volcano(explorer, tested)] if tested else []
    return [*panels, *charts, association_grid(explorer, most), *explorer.downloads("associations")]


def _meaning(explorer: Explorer) -> str:
    cohort = explorer.cohort
    assert cohort.target is not None
    classes = cohort.levels.get(cohort.target, ())
    if classes and cohort.positive is None:
        return _("The effect is the rank correlation with the class in which the column stands out most.")
    name = cohort.names[cohort.target] if cohort.positive is None else classes[cohort.positive]
    return _(
        "The effect is the rank correlation with {name:q}: above 0, higher values go with it.", name=name
    )


def association_grid(explorer: Explorer, most: int | None = None) -> Grid:
    cohort, listed = explorer.cohort, explorer.associations[:most]
    by_class = cohort.positive is None and any(each.towards for each in listed)
    captions = [_meaning(explorer), _("Numbers take a rank test and categories a chi-square test.")]
    if cohort.stretches is not None:
        captions.append(_("Neighbouring rows are alike, so each stretch of them counts once."))
    elif cohort.units is not None:
        captions.append(_("The rows of one object count once."))
    if len(listed) < len(explorer.associations):
        captions.append(_("The first {count} columns are shown; the download has them all.", count=most))
    q_help = _("The share of false finds to expect among the columns down to this one (Benjamini–Hochberg).")
    return Grid(
        title=_("Associations"),
        caption=" ".join(captions),
        headings=header(
            _("Column"),
            *header(_("Class")) * by_class,
            numeric(_("Effect"), 3),
            numeric("p"),
            numeric("q", help=q_help),
        ),
        rows=[
            [
                _named(_label(each), doubted=each.doubted, link=explorer.link(tab="columns", x=each.column)),
                *[each.towards] * by_class,
                each.effect,
                drawing.precise_cell(each.p, 2),
                drawing.precise_cell(each.q, 2),
            ]
            for each in listed
        ],
        scroll_after=SHOWN_WHOLE,
    )


def _label(found: Association) -> str:
    return found.column if found.level is None else f"{found.column} = {found.level}"


def _height(found: Association) -> float:
    return round(-math.log10(max(found.p or 0, 1e-300)), 3)


def _volcano(explorer: Explorer, tested: Sequence[Association]) -> Chart:
    head = MOST_POINTS // 2
    drawn = [*tested[:head], *tested[head :: max(math.ceil((len(tested) - head) / head), 1)]]
    kinds: dict[str, tuple[str, dict[str, Any]]] = {
        "none": (_("q of {limit} or more", limit=DISCOVERY), {"color": NEUTRAL, "opacity": 0.6}),
        "down": (_("Lower, q under {limit}", limit=DISCOVERY), marker(0) | {"symbol": "triangle-down"}),
        "up": (_("Higher, q under {limit}", limit=DISCOVERY), marker(4) | {"symbol": "triangle-up"}),
        "doubted": (_("Doubted by the audit"), {"color": "var(--text)", "symbol": "x"}),
    }
    members: dict[str, list[Association]] = {kind: [] for kind in kinds}
    for each in drawn:
        sure = "up" if (each.effect or 0) > 0 else "down"
        members["doubted" if each.doubted else sure if (each.q or 0) < DISCOVERY else "none"].append(each)
    traces: list[dict[str, Any]] = [
        {
            "x": [round(each.effect or 0, 4) for each in members[kind]],
            "y": list(map(_height, members[kind])),
            "text": list(map(_label, members[kind])),
            "name": name,
            "mode": "markers",
            "cliponaxis": False,
            "marker": {**look, "size": 9 if len(drawn) < 200 else 5},
            "hovertemplate": "%{text}: %{x:.3f}<extra></extra>",
        }
        for kind, (name, look) in kinds.items()
        if members[kind]
    ]
    reach = 1.15 * max(abs(each.effect or 0) for each in tested) or 1
    layout = {
        "xaxis": drawing.axis(_("Effect"), range=[-reach, reach]),
        "yaxis": drawing.axis("−log₁₀ p", rangemode="tozero"),
        "shapes": [drawing.upright_guide(0)],
        "annotations": list(_names(tested)),
        "showlegend": True,
    }
    thinned = _("Columns shown: {shown} of {total}.", shown=len(drawn), total=len(tested))
    caption = " ".join([_meaning(explorer), *[thinned] * (len(drawn) < len(tested))])
    return Chart(title=_("Volcano plot"), caption=caption, data=traces, layout=layout, height=440)


def _names(tested: Sequence[Association]) -> Iterator[dict[str, Any]]:
    """Of the leading discoveries, where they would not overprint each other."""
    last = math.inf
    for each in tested[:MOST_NAMED]:
        if (each.q or 0) < DISCOVERY and last - _height(each) > _height(tested[0]) / 20:
            last, inwards = _height(each), -1 if (each.effect or 0) > 0 else 1
            place = {"x": each.effect, "y": last, "xanchor": "left" if inwards > 0 else "right"}
            yield place | {
                "text": drawing.shortened(_label(each), 24),
                "showarrow": False,
                "xshift": 6 * inwards,
            }
