"""Why a file is refused."""

from intan.messages import phrase

EMPTY_FILE = phrase("table_empty_file", "The file is empty. Choose a file that holds a table.")
NO_ROWS = phrase("table_no_rows", "No rows of data were found in the file, only a header or a note.")
NOT_A_TABLE = phrase(
    "table_unknown_format",
    "The file is not a table that IntAn can read. Use CSV or other delimited text, xlsx, xls, ods, dbf, "
    "ARFF, Orange's tab or Parquet. Recordings (WAV) and pictures go in a zip, with a folder for each class.",
)
