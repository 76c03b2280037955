"""How large a table may be."""

from dataclasses import dataclass

from algorithms.messages import Refusal
from app.tables import phrases


@dataclass(frozen=True)
class Limits:
    max_upload_bytes: int = 2 * 1024**3
    max_rows: int = 10_000_000
    max_columns: int = 500_000
    max_cells: int = 250_000_000

    def check_bytes(self, size: int) -> None:
        if size > self.max_upload_bytes:
            raise Refusal(phrases.OVER_BYTES(limit=self.max_upload_bytes), "file")

    def check_unpacked(self, size: int) -> None:
        if size > self.max_upload_bytes:
            raise Refusal(phrases.OVER_UNPACKED(limit=self.max_upload_bytes), "file")

    def check_shape(self, rows: int, columns: int) -> None:
        if rows > self.max_rows:
            raise Refusal(phrases.OVER_ROWS(limit=self.max_rows), "file")
        if columns > self.max_columns:
            raise Refusal(phrases.OVER_COLUMNS(limit=self.max_columns), "file")
        if rows * columns > self.max_cells:
            raise Refusal(phrases.OVER_CELLS(limit=self.max_cells), "file")
