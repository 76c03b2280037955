from algorithms.messages import phrase

EMPTY_UPLOAD = phrase("empty_upload", "The file {name:q} is empty.")
NOT_READ_YET = phrase("not_read_yet", "The table {name:q} is still being read. Try again when it is done.")
NOT_READABLE = phrase("not_readable", "The table {name:q} could not be read. {cause}")
