from algorithms.messages import phrase

NOT_READ_YET = phrase("not_read_yet", "The table {name:q} is still being read. Try again when it is done.")
NOT_READABLE = phrase("not_readable", "The table {name:q} could not be read. {cause}")
NO_SUCH_FILE = phrase("no_such_table_file", "There is no file {path:q}.")
FILE_FORBIDDEN = phrase("table_file_forbidden", "You have no permission to read {path:q}.")
BAD_OPTION = phrase("bad_reading_option", "The reading option {name:q} cannot be {value:q}: {cause}.")
NOT_A_PAIR = phrase("not_a_pair", "Write {text:q} as a name, an equals sign and a value.")
NOTHING_MATCHES = phrase("no_column_matches", "No column's name contains {search:q}.")
