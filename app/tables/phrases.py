"""Why a file is refused."""

from algorithms.messages import counted, phrase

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
OVER_LINE = phrase(
    "table_over_line", "A line is too long for a table of at most {limit} columns (INTAN_MAX_COLUMNS)."
)
OVER_EXCEL = phrase(
    "table_over_excel", "An Excel sheet holds at most {rows} rows and {columns} columns. Export this as CSV."
)
OVER_EXCEL_CELLS = phrase(
    "download_too_large_for_excel",
    "This table is too large for a workbook, which takes at most {cells} cells here. Download it as CSV.",
)
NEWER_FORMAT = phrase(
    "table_newer_format", "This table was stored by a newer IntAn, in format {version}. Upgrade to open it."
)
EMPTY_FILE = phrase("table_empty_file", "The file is empty. Choose a file that holds a table.")
NO_ROWS = phrase("table_no_rows", "No rows of data were found in the file, only a header or a note.")
PICTURE = phrase(
    "table_is_picture",
    "The file is a picture, not a table. Save the table as CSV or Excel. "
    "Pictures of characters go in a zip, with a folder for each class.",
)
NOT_A_TABLE = phrase(
    "table_unknown_format",
    "The file is not a table that IntAn can read. Use CSV or other delimited text, xlsx, xls, ods, dbf, "
    "ARFF, Orange's tab or Parquet. Recordings (WAV) and pictures go in a zip, with a folder for each class.",
)
DAMAGED = phrase(
    "table_damaged",
    "The file cannot be read as {format}: it is damaged, cut short or protected by a password ({reason}).",
)
BAD_ARFF = phrase("table_bad_arff", "Line {line:d} is not valid ARFF, or does not fit the header: {text:q}.")
NEEDS_PARQUET = phrase(
    "table_needs_parquet", "Reading Parquet needs the extra “intan[parquet]”. Install it, or save as CSV."
)
UNKNOWN_ENCODING = phrase(
    "table_unknown_encoding", "There is no text encoding {encoding:q}. Try utf-8, utf-16, cp1251 or cp1252."
)
WRONG_ENCODING = phrase(
    "table_wrong_encoding", "The file is not text in the encoding {encoding}. Choose another encoding."
)
OPEN_QUOTE = phrase(
    "table_open_quote",
    "A quotation mark on line {line:d} is not closed and swallows the lines after it. Close or remove it.",
)
LONG_CELL = phrase(
    "table_long_cell",
    "A cell from line {line:d} on is longer than {limit} characters. Look for an unclosed quotation mark.",
)
LINE_FIELDS = counted(
    "table_line_fields", "line {line:d} has {count} field", "line {line:d} has {count} fields"
)
RAGGED = counted(
    "table_ragged",
    "Each line should have {count} field, but {lines}. Mend the file, or choose to skip such lines.",
    "Each line should have {count} fields, but {lines}. Mend the file, or choose to skip such lines.",
)
NO_SUCH_SHEET = phrase("table_no_such_sheet", "There is no sheet {name:q}. The workbook has {sheets:q}.")
NO_SUCH_LINE = phrase(
    "table_no_such_line", "Line {line:d} is empty or past the end, so it is not the header."
)
NO_SUCH_COLUMN = phrase(
    "table_no_such_column", "There is no column {name:q}. The nearest names are {nearest:q}."
)
NO_SUCH_CLASS = phrase("table_no_such_class", "There is no class {name:q}. The classes are {classes:q}.")
NO_SUCH_VALUE = phrase("table_no_such_value", "The column {column:q} has no value {value:q} to filter by.")
NO_CLASSES = phrase("table_no_classes", "The table has no classes to rename or drop. Choose a target first.")
NOTHING_LEFT = phrase("table_nothing_left", "No rows are left after the filters and dropped classes.")
ROLE_TAKEN = phrase("table_role_taken", "Only one column can have the role {role:q}, but {names:q} have it.")
TWO_ROLES = phrase("table_two_roles", "The column {name:q} cannot be both the target and the group.")
NOT_A_FEATURE = phrase(
    "table_not_a_feature", "The column {name:q} must be numeric or categorical to be a feature."
)
NOT_CLASSES = phrase(
    "table_not_classes",
    "The column {name:q} cannot be the target: it holds dates, or more than {limit} different values.",
)
NOT_A_TIME = phrase("table_not_a_time", "The column {name:q} must hold numbers or dates to be the time.")
NOT_DATES = phrase(
    "table_not_dates", "The column {name:q} holds no dates that IntAn can read. Write them as 2024-01-31."
)
IN_LABELS = phrase("table_in_labels", "In the labels file: {message}")
LABELS_UNMATCHED = phrase(
    "table_labels_unmatched",
    "No column of the labels file holds the table's ids, such as {ids:q}. It needs one, beside the classes.",
)
LABELS_NEED_IDS = phrase(
    "table_labels_need_ids", "The labels file needs a column of ids and a column of classes."
)
LABELS_DISAGREE = phrase(
    "table_labels_disagree", "The labels file has different rows for {ids:q}. Keep one row for each id."
)
NO_FEATURE_MATCHES = phrase(
    "table_no_feature_matches",
    "The new rows have none of the model's columns, which are {names:q}. Columns are matched by name.",
)
