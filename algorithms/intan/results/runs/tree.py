"""A tree of questions as an outline, and a tree of merges as a dendrogram."""

from collections import Counter
from itertools import accumulate
from typing import Any

from intan.i18n import _, ngettext
from intan.methods.explanations import Tree, TreeNode
from intan.notation import number as format_number
from intan.notation import precise
from intan.results import drawing
from intan.results.maps import MOST_IN_LEGEND
from intan.results.panels import NEUTRAL, Chart, Panel, marker
from intan.results.run_context import RunContext

NODES_AT_FIRST = 31
MOST_NODES = 400
INDENT_PX, CHARACTER_PX = 16, 7
BRANCH = {"mode": "lines", "line": {"color": "var(--edge)", "width": 1.2}, "hoverinfo": "skip"}


class _Walk:
    """The nodes' numbers in reading order: each is followed by its branches, first to last."""

    def __init__(self, nodes: list[TreeNode]) -> None:
        self.nodes = nodes
        self.children: dict[int, list[int]] = {number: [] for number in range(-1, len(nodes))}
        for number, node in enumerate(nodes):
            self.children[node.parent].append(number)
        self.depths: dict[int, int] = {}
        waiting = [(root, 0) for root in reversed(self.children[-1])]
        while waiting:
            number, depth = waiting.pop()
            self.depths[number] = depth
            waiting += [(child, depth + 1) for child in reversed(self.children[number])]


def build(context: RunContext) -> list[Panel]:
    walk = _Walk(context.explained(Tree)[0].nodes)
    if any(node.height is not None for node in walk.nodes):
        return [_dendrogram(context, walk)]
    totals = list(accumulate(count for _depth, count in sorted(Counter(walk.depths.values()).items())))
    if totals[-1] <= NODES_AT_FIRST:
        return [_outline(context, walk, len(totals))]
    depths = [depth for depth, total in enumerate(totals) if depth == 1 or 1 < total <= MOST_NODES]
    choice = context.comparison.choose(
        "depth", _("Levels shown"), {str(depth): str(depth) for depth in depths}
    )
    if choice.value != context.comparison.query.get("depth"):
        choice.value = str(max((depth for depth in depths if totals[depth] <= NODES_AT_FIRST), default=1))
    return [choice, _outline(context, walk, int(choice.value))]


def _outline(context: RunContext, walk: _Walk, deepest: int) -> Chart:
    shown = [number for number, depth in walk.depths.items() if depth <= deepest]
    places = {number: (walk.depths[number], line) for line, number in enumerate(shown)}
    corners = [
        corner
        for number, (x, y) in places.items()
        if (parent := places.get(walk.nodes[number].parent))
        for corner in (parent, (parent[0], y), (x, y), (None, None))
    ]
    labels = [walk.nodes[number].label for number in shown]
    texts = [_line(context, walk, number, cut=walk.depths[number] == deepest) for number in shown]
    points = {
        "x": [x for x, _y in places.values()],
        "y": [y for _x, y in places.values()],
        "text": [f" {text}" for text in texts],
        "mode": "markers+text",
        "textposition": "middle right",
        "hoverinfo": "text",
        "marker": {
            "size": [6 if label is None else 11 for label in labels],
            "color": [NEUTRAL if label is None else context.label_colour(label) for label in labels],
            "opacity": 1,
        },
    }
    branches = {"x": [x for x, _y in corners], "y": [y for _x, y in corners], **BRANCH}
    width = max(
        INDENT_PX * (x + 2) + CHARACTER_PX * len(text)
        for (x, _y), text in zip(places.values(), texts, strict=True)
    )
    layout = {
        "showlegend": False,
        "xaxis": {"visible": False, "range": [-0.4, 30 + 2 * deepest]},
        "yaxis": {"visible": False, "range": [len(shown) - 0.5, -0.5]},
    }
    caption = _(
        "Start at the top and follow what holds for an object. Numbers in round brackets count objects."
    )
    height = 50 + 24 * len(shown)
    return Chart(
        title=_("The tree"),
        caption=caption,
        data=[branches, points],
        layout=layout,
        height=height,
        min_width=width,
    )


def _line(context: RunContext, walk: _Walk, number: int, *, cut: bool) -> str:
    node = walk.nodes[number]
    if condition := _condition(context, walk, number):
        text = f"{condition} ({format_number(node.size)})"
    else:
        text = ngettext("{count} object", "{count} objects", node.size)
    if node.value is not None:
        return f"{text} → {precise(node.value, 4)}"
    if not walk.children[number]:
        return text if node.label is None else f"{text} → {context.label_name(node.label)}"
    if node.threshold is None and node.features:
        names = [context.term_names[term] for term in node.features]
        text = _("{objects}, split by {features}", objects=text, features=names)
    return f"{text} …" if cut else text


def _condition(context: RunContext, walk: _Walk, number: int) -> str:
    """What an object must satisfy to come here from the node above, if that can be said."""
    above = walk.nodes[number].parent
    if above < 0 or (parent := walk.nodes[above]).threshold is None:
        return ""
    lower, name = walk.children[above][0] == number, context.term_names[parent.features[0]]
    if context.is_indicator(parent.features[0]):
        return _("not {statement}", statement=f"[{name}]") if lower else f"[{name}]"
    return f"{name} {'≤' if lower else '>'} {precise(parent.threshold, context.digits(parent.features[0]))}"


def _dendrogram(context: RunContext, walk: _Walk) -> Chart:
    leaves = [number for number in walk.depths if not walk.children[number]]
    across = {number: float(place) for place, number in enumerate(leaves)}
    corners: list[tuple[float | None, float | None]] = []
    for number in reversed(walk.depths):
        if children := walk.children[number]:
            across[number] = (across[children[0]] + across[children[-1]]) / 2
        height = walk.nodes[number].height
        for child in children:
            start = (across[child], walk.nodes[child].height or 0)
            corners += [start, (across[child], height), (across[number], height), (None, None)]
    traces: list[dict[str, Any]] = [
        {"x": [x for x, _y in corners], "y": [y for _x, y in corners], "showlegend": False, **BRANCH}
    ]
    labels = sorted({label for number in leaves if (label := walk.nodes[number].label) is not None})
    for label in labels:
        own = [number for number in leaves if walk.nodes[number].label == label]
        traces.append(
            {
                "x": [across[number] for number in own],
                "y": [0] * len(own),
                "text": [
                    ngettext("{count} object", "{count} objects", walk.nodes[each].size) for each in own
                ],
                "name": context.label_name(label),
                "mode": "markers",
                "marker": marker(context.palette.get(label, label)) | {"size": 9},
                "hovertemplate": "%{fullData.name}<br>%{text}<extra></extra>",
            }
        )
    layout = {
        "showlegend": len(labels) <= MOST_IN_LEGEND,
        "xaxis": {"visible": False},
        "yaxis": drawing.axis(_("Distance at which groups join")),
    }
    caption = _("Groups join from the bottom up. A long stem marks a group that stands well apart.")
    return Chart(title=_("Dendrogram"), caption=caption, data=traces, layout=layout, height=440)
