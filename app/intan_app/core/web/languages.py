"""Which language a request is answered in."""

from babel import negotiate_locale
from fastapi import Request

from intan import i18n
from intan.messages import Language

LANGUAGE_COOKIE = "intan_language"


def language_of(request: Request) -> Language:
    """The one chosen with the switch, else the browser's. Browsers list theirs in order of preference."""
    accepted = (
        item.partition(";")[0].strip() for item in request.headers.get("accept-language", "").split(",")
    )
    wanted = [request.cookies.get(LANGUAGE_COOKIE, ""), *accepted]
    return i18n.language((negotiate_locale(wanted, i18n.LANGUAGES, sep="-") or "en").lower())
