"""How large a table may be."""

from dataclasses import dataclass

from intan.messages import Refusal, phrase

SPARE_LINES = 150  # Titles and notes are lines but not rows. The exact count is checked while reading.

OVER_BYTES = phrase(
    "table_over_bytes", "The file is larger than the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES)."
)
OVER_UNPACKED = phrase(
    "table_over_unpacked",
    "The file unpacks to more than the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES).",
)
OVER_ROWS = phrase("table_over_rows", "The table has more rows than the limit of {limit} (INTAN_MAX_ROWS).")
OVER_COLUMNS = phrase(
    "table_over_columns", "The table has more columns than the limit of {limit} (INTAN_MAX_COLUMNS)."
)
OVER_CELLS = phrase(
    "table_over_cells", "The table has more cells than the limit of {limit} (INTAN_MAX_CELLS)."
)


@dataclass(frozen=True)
class Limits:
    max_upload_bytes: int = 2 * 1024**3
    max_rows: int = 10_000_000
    max_columns: int = 500_000
    max_cells: int = 250_000_000

    def check_bytes(self, size: int) -> None:
        if size > self.max_upload_bytes:
            raise Refusal(OVER_BYTES(limit=self.max_upload_bytes), "file")

    def check_unpacked(self, size: int) -> None:
        if size > self.max_upload_bytes:
            raise Refusal(OVER_UNPACKED(limit=self.max_upload_bytes), "file")

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.max_rows:
            raise Refusal(OVER_ROWS(limit=self.max_rows), "file")
        if columns > self.max_columns:
            raise Refusal(OVER_COLUMNS(limit=self.max_columns), "file")
        if rows * columns > self.max_cells:
            raise Refusal(OVER_CELLS(limit=self.max_cells), "file")

    def check_extent(self, lines: int, columns: int) -> None:
        """By a quick count of lines, so that a huge table is refused before it is parsed."""
        self.check_shape(max(lines - SPARE_LINES, 0), columns)
