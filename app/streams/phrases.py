from algorithms.messages import counted, phrase

BAD_COLUMNS = phrase(
    "stream_bad_columns",
    "A stream takes 1 to {limit} columns, with different printable names of at most {length} characters.",
)
NOT_A_ROW = phrase(
    "stream_not_a_row", "Row {row} must be a list of numbers, or an object with a number for each column."
)
WRONG_WIDTH = counted(
    "stream_wrong_width",
    "Row {row} has {count} value, but the stream's columns are {columns:q}.",
    "Row {row} has {count} values, but the stream's columns are {columns:q}.",
)
UNKNOWN_COLUMN = phrase(
    "stream_unknown_column", "Row {row} has the column {column:q}, but the stream's columns are {columns:q}."
)
GAP = phrase("stream_gap", "Row {row} has no value for {column:q}. Fill the gap or leave the row out.")
NOT_A_NUMBER = phrase(
    "stream_not_a_number", "Row {row} has {value:q} for {column:q}. Send a number without quotes."
)
TOO_LARGE = phrase(
    "stream_too_large", "Row {row} has {value:q} for {column:q}. Numbers must lie between −1e100 and 1e100."
)
KEY_REUSED = phrase(
    "stream_key_reused", "The idempotency key {key:q} was used for other rows. Give each batch its own key."
)
BACKLOG = phrase(
    "stream_backlog",
    "This stream already has {limit} requests waiting. Wait for them, or send larger batches less often.",
)
TOO_FEW_ROWS = phrase(
    "stream_too_few_rows", "This needs at least {limit} rows, and the stream has had {rows}. Send more first."
)
