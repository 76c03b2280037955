from algorithms.messages import phrase

NOT_FOUND = phrase("not_found", "There is nothing here, or it belongs to a project that you are not in.")
WRONG_METHOD = phrase("wrong_method", "This address does not take that kind of request.")
UNREADABLE_REQUEST = phrase("unreadable_request", "The request's body cannot be read.")
FIELD_MISSING = phrase("field_missing", "{field:q} is required.")
FIELD_UNKNOWN = phrase("field_unknown", "{field:q} is not a known setting.")
FIELD_INVALID = phrase("field_invalid", "{field:q} cannot be used: {cause}.")
HOST_REFUSED = phrase(
    "host_refused", "This server does not answer to the name {host:q}. Add it to INTAN_ALLOWED_HOSTS."
)
CROSS_SITE = phrase("cross_site", "The request did not come from this site's own page. Reload and try again.")
UPLOAD_TOO_LARGE = phrase(
    "upload_too_large", "The upload is over the limit of {limit} bytes (INTAN_MAX_UPLOAD_BYTES)."
)
EMPTY_UPLOAD = phrase("empty_upload", "The file {name:q} is empty.")
BODY_TOO_LARGE = phrase(
    "body_too_large", "The request is over the limit of {limit} bytes. Send it as a file."
)
DISK_FULL = phrase(
    "disk_full", "The server's disk is full, so this was not saved. Free some space and try again."
)
STORE_AWAY = phrase("store_away", "The database is not answering. Try again in a moment.")
SERVER_FAULT = phrase(
    "server_fault", "IntAn failed on this request. The server's log has the cause under {id}."
)
STORE_NEWER = phrase(
    "store_newer",
    "This store was written by a newer IntAn and has been left untouched. Upgrade IntAn to open it.",
)
STORE_OLDER = phrase("store_older", "The database needs upgrading. Stop the workers and run `intan migrate`.")
SIGN_IN_FIRST = phrase(
    "sign_in_first", "Sign in, or send a valid API token as `Authorization: Bearer TOKEN`."
)
CANNOT_OPEN_STORE = phrase("cannot_open_store", "The database cannot be used: {cause}")
UNUSUAL_ZIP = phrase(
    "unusual_zip", "The zip uses an unusual compression method. Pack it again with the standard one, Deflate."
)
