from intan.messages import phrase

FIELD_UNKNOWN = phrase("field_unknown", "{field:q} is not a known setting.")
FIELD_INVALID = phrase("field_invalid", "{field:q} cannot be used: {cause}.")
CROSS_SITE = phrase("cross_site", "The request did not come from this site's own page. Reload and try again.")
DISK_FULL = phrase(
    "disk_full", "The server's disk is full, so this was not saved. Free some space and try again."
)
SIGN_IN_FIRST = phrase(
    "sign_in_first", "Sign in, or send a valid API token as `Authorization: Bearer TOKEN`."
)
