"""What a user may say about a file. Whatever is left as None is guessed."""

from difflib import get_close_matches
from numbers import Real
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field

from intan.plain import Input

ColumnType = Literal["numeric", "categorical", "text", "date"]
ColumnRole = Literal["feature", "target", "id", "group", "site", "time", "ignored"]
DecimalMark = Literal[".", ","]
DateOrder = Literal["day_first", "month_first"]

NO_COLUMN = ""
NO_HEADER = 0
ROLE_KEYWORDS = {"id": "id", "site": "site", "time": "time", "ignore": "ignored"}


class RowFilter(Input):
    """Keeps, or drops, the rows in which a column has one of these values. "" is a missing value."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    column: str
    values: list[str]
    action: Literal["keep", "drop"] = "keep"


class ReadingOptions(Input):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    encoding: str | None = Field(None, description="Of a text or dBase file, such as utf-8 or cp1251.")
    separator: Annotated[str, Field(pattern=r'^[^"\r\n\x00]$')] | None = Field(
        None, description="One character. A space stands for any run of spaces."
    )
    decimal: DecimalMark | None = None
    sheet: str | None = Field(None, description="The name of a workbook's sheet.")
    header_row: Annotated[int, Field(ge=0)] | None = Field(
        None, description="The line that names the columns, from 1; 0 if there is none."
    )
    transposed: bool | None = Field(None, description="Whether the objects are in columns.")
    gap_words: list[str] | None = Field(None, description="What marks a gap, besides an empty cell.")
    column_gap_words: dict[str, list[str]] | None = Field(
        None,
        description="By column name: what marks a gap in that column too, such as 0 or 99. "
        "A far code such as -999 is guessed in the other columns, unless this is empty.",
    )
    date_order: DateOrder | None = Field(None, description="How to read 01/02/2024.")
    keep_case: bool | None = Field(None, description="Whether “Yes” and “yes” are different values.")
    skip_bad_rows: bool | None = Field(None, description="Skip lines with a wrong number of fields.")
    skip_hidden_rows: bool | None = Field(None, description="Leave out the rows that a workbook hides.")
    keep_all_rows: bool | None = Field(
        None, description="Keep rows that look like units, totals or footnotes."
    )
    labels_key: str | None = Field(None, description="The column of the labels file that holds the ids.")
    picture_features: Literal["pixels", "shapes"] | None = Field(
        None, description="For a zip of pictures: scaled pixels, or holes, concavities, corners and dots."
    )
    target: str | None = Field(
        None, description="The column of classes or numbers to predict; empty for none."
    )
    group: str | None = Field(None, description="The column whose rows stay together; empty for none.")
    types: dict[str, ColumnType] | None = Field(None, description="By column name.")
    roles: dict[str, ColumnRole] | None = Field(None, description="By column name.")
    answers: dict[str, bool] | None = Field(
        None, description="To the verdict's doubts, by their keys. Yes dismisses a doubt."
    )
    rename_classes: dict[str, str] | None = Field(
        None, description="Old name to new name. Classes given one name are merged."
    )
    drop_classes: list[str] | None = Field(None, description="Classes whose rows are left out.")
    filters: list[RowFilter] | None = None

    @classmethod
    def from_keywords(cls, **given: Any) -> Self:
        """As people type them: ``id``, ``site``, ``time`` and ``ignore`` name columns; one item is a list."""
        known = [*cls.model_fields, *ROLE_KEYWORDS]
        for keyword in given.keys() - known:
            nearest = get_close_matches(keyword, known, n=1, cutoff=0)[0]
            raise TypeError(
                f"There is no reading option {keyword!r}. Did you mean {nearest!r}? "
                f"The options are {', '.join(known)}."
            )
        given = {keyword: value for keyword, value in given.items() if value is not None}
        for keyword in given.keys() & {*ROLE_KEYWORDS, "gap_words", "drop_classes"}:
            given[keyword] = [given[keyword]] if isinstance(given[keyword], Real | str) else given[keyword]
        if roles := {name: role for key, role in ROLE_KEYWORDS.items() for name in given.pop(key, ())}:
            given["roles"] = given.get("roles", {}) | roles
        return cls(**given)

    def verbatim(self) -> list[str]:
        """The columns whose digits are kept as they are written."""
        return [name for name, kind in (self.types or {}).items() if kind in ("categorical", "text")]
