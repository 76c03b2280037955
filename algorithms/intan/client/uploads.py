"""Send a table, so that the server reads it as ``read_table`` would."""

import hashlib
import io
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any

from intan.client.connection import Connection, ServerRefusal
from intan.comparison.request import Source, refuse_rereading
from intan.tables.formats import frame
from intan.tables.opening import Source as Content
from intan.tables.opening import named_source
from intan.tables.options import ReadingOptions
from intan.tables.table import Table


def upload_table(connection: Connection, project_id: int, table: Source, options: Mapping[str, Any]) -> int:
    """The dataset's id, once the server has read it."""
    if isinstance(table, Table):
        refuse_rereading(options)
        if table.read_from is None:
            raise TypeError("Give a path, a data frame or a table from read_table.")
        table, options = table.read_from[0], table.read_from[1] | {"name": table.name}
    keywords = {name: value for name, value in options.items() if name not in ("labels", "name", "limits")}
    reading, (source, name) = ReadingOptions.from_keywords(**keywords), named_source(table)
    if not isinstance(source, Path):
        name, reading = options.get("name") or name, frame.csv_options(source, reading)
    with ExitStack() as stack:
        files = {"file": (name, stack.enter_context(opened(source)))}
        if options.get("labels") is not None:
            labels, labels_name = named_source(options["labels"])
            files["labels"] = (labels_name, stack.enter_context(opened(labels)))
        form = {"options": reading.model_dump_json(exclude_none=True)}
        send = partial(connection.post, f"/projects/{project_id}/datasets", files=files, data=form)
        try:
            dataset = send(key=_digest(files, form))  # A notebook sends the same table with each comparison.
        except ServerRefusal as refusal:
            if refusal.status != 404:
                raise
            dataset = None  # It has been deleted since.
        if dataset is None or dataset["error"]:
            dataset = send()
    return connection.done(f"/datasets/{dataset['id']}")["id"]


def _digest(files: Mapping[str, tuple[str, Any]], form: Mapping[str, str]) -> str:
    contents = [(name, hashlib.file_digest(file, "sha256").hexdigest()) for name, file in files.values()]
    return hashlib.sha256(repr((contents, form)).encode()).hexdigest()


def opened(source: Content) -> IO[bytes]:
    return source.open("rb") if isinstance(source, Path) else io.BytesIO(frame.as_csv(source))
