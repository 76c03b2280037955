"""Secrets that are shown once and stored only as a hash."""

import hashlib
import secrets


def new_token() -> str:
    return f"intan_{secrets.token_urlsafe(32)}"


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def csrf_token(session_token: str) -> str:
    """Known only to pages served to the holder of the session's cookie."""
    return hashed(f"csrf {session_token}")
