"""The few shapes in which results are shown. A page draws them, the API returns them, a report prints them.

All text in them is plain text in the reader's language, never markup.
"""

import html
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from intan.plain import plain

# Told apart by readers with any common colour blindness, on light and dark: Okabe and Ito's, then Tol's.
PALETTE = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#999933",
    "#8f6bd1",
    "#44aa99",
    "#aa4466",
)
MARKERS = ("circle", "diamond", "square", "triangle-up", "x", "triangle-down", "star", "cross", "hexagon")
NEUTRAL = "#8a93a0"
HATCHED = {"shape": "/", "fillmode": "overlay", "fgcolor": "var(--surface)", "solidity": 0.2}

Tone = Literal["good", "bad", "muted"] | None


def colour(index: int) -> str:
    """The colour of a class, cluster or method. A negative index, as of noise, is grey."""
    return NEUTRAL if index < 0 else PALETTE[index % len(PALETTE)]


def marker(index: int) -> dict[str, str]:
    return {"color": colour(index), "symbol": MARKERS[index % len(MARKERS)]}


class Chart(BaseModel):
    """A Plotly figure as plain data. A colour may be a CSS token, such as "var(--text)"."""

    kind: Literal["chart"] = "chart"
    title: str
    caption: str = ""
    data: list[dict[str, Any]]
    layout: dict[str, Any] = {}
    height: int = 360
    min_width: int = 0  # In a narrower place it scrolls.
    half: bool = False  # Two such charts stand side by side.

    @field_validator("data", "layout", mode="before")
    @classmethod
    def _as_text(cls, figure: Any) -> Any:
        return _escaped(plain(figure))


class Heading(BaseModel):
    text: str
    help: str = ""
    numeric: bool = False
    places: int | None = None  # Fixed decimals, so that the column aligns.


def numeric(text: str, places: int | None = None, help: str = "") -> Heading:
    return Heading(text=text, help=help, numeric=True, places=places)


def header(*headings: Heading | str) -> list[Heading]:
    return [Heading(text=each) if isinstance(each, str) else each for each in headings]


class Cell(BaseModel):
    value: int | float | str | None
    text: str = ""  # Shown in place of a number that three decimals would lose.
    note: str = ""  # Smaller, after the value.
    colour: str | None = None  # A dot before it.
    link: str | None = None  # A path on this site.
    image: str | None = None  # Likewise.
    audio: str | None = None  # Likewise.
    tone: Tone = None


Row = list[Cell | int | float | str | None]


class Grid(BaseModel):
    kind: Literal["grid"] = "grid"
    title: str
    caption: str = ""
    headings: list[Heading]
    rows: list[Row]
    half: bool = False
    scroll_after: int = 20  # With more rows it scrolls within the page.


class Note(BaseModel):
    kind: Literal["note"] = "note"
    text: str
    tone: Literal["info", "warning", "error", "formula"] = "info"


class Option(BaseModel):
    value: str
    text: str


class Choice(BaseModel):
    """A menu that sets the query parameter ``name`` and shows the panels again."""

    kind: Literal["choice"] = "choice"
    name: str
    title: str
    value: str
    options: list[Option]
    typed: bool = False  # The options are too many to list, so they only suggest what to type.


def choice(query: Mapping[str, str], name: str, title: str, options: Mapping[str, str]) -> Choice:
    """A menu of ``options``, value to text. Its ``value`` is the reader's choice, else the first."""
    value = query[name] if query.get(name) in options else next(iter(options))
    listed = [Option(value=key, text=text) for key, text in options.items()]
    return Choice(name=name, title=title, value=value, options=listed)


class Slider(BaseModel):
    """Like a ``Choice``, for a share between 0 and 1."""

    kind: Literal["slider"] = "slider"
    name: str
    title: str
    value: float


class Link(BaseModel):
    kind: Literal["link"] = "link"
    text: str
    path: str


class Field(BaseModel):
    """A parameter, as the catalogue describes it and a form asks for it."""

    name: str
    kind: str
    title: str
    help: str
    default: Any
    optional: bool
    low: float | None = None
    high: float | None = None
    choices: dict[str, str] | None = None


class Offer(BaseModel):
    """Further work that may be asked for: POST ``body`` to ``path``, with the fields in its key ``under``."""

    kind: Literal["offer"] = "offer"
    title: str
    caption: str
    button: str
    path: str
    body: dict[str, Any]
    fields: list[Field] = []
    under: str = "params"
    shown: int | None = None  # The fields after so many are folded away.
    next: str | None = None  # The page to go to then, with {id} taken from the reply.


class Pending(BaseModel):
    kind: Literal["pending"] = "pending"
    title: str
    share_done: float
    cancel_path: str | None = None


Panel = Chart | Grid | Note | Choice | Slider | Link | Offer | Pending


def _escaped(value: Any, key: str = "") -> Any:
    """Plotly reads some tags in any label. Templates are ours; users' text goes in their data fields."""
    if isinstance(value, dict):
        return {name: _escaped(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_escaped(item, key) for item in value]
    if isinstance(value, str) and not key.endswith(("template", "format")):
        return html.escape(value, quote=False).replace("\n", "<br>")
    return value
