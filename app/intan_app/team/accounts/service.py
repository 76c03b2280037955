"""Create users, check passwords, and issue sessions, tokens and links."""

import hashlib
import secrets
import unicodedata
from collections.abc import Mapping
from datetime import timedelta
from typing import Literal

from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from pwdlib import PasswordHash
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from intan.messages import Refusal, phrase
from intan_app.core.errors import Conflict, Forbidden, NotSignedIn, TooOften
from intan_app.core.feature import installed
from intan_app.core.store.base import added, now
from intan_app.team.accounts.models import Credential, CredentialKind, Link, LinkPurpose, User

Ending = Literal["account", "password", "administration", "role"]

SESSION_LIFE = timedelta(days=30)
LINK_LIFE = timedelta(days=7)
SHORTEST_PASSWORD = 8
LONGEST_NAME = 60
ATTEMPTS_PER_NAME = parse("10 per 5 minutes")
ATTEMPTS_PER_ADDRESS = parse("100 per 5 minutes")

_passwords = PasswordHash.recommended()
_attempts = MovingWindowRateLimiter(MemoryStorage())

NAME_TAKEN = phrase("name_taken", "There is already a user named {name:q}.")
BAD_NAME = phrase("bad_user_name", "A name has 1 to 60 printable characters.")
NO_SUCH_USER = phrase("no_such_user", "There is no user named {name:q}. Add one with `intan user add`.")
WRONG_PASSWORD = phrase("wrong_password", "The name or the password is wrong.")
SHORT_PASSWORD = phrase("short_password", "The password is too short: the least length is {length}.")
TOO_MANY_ATTEMPTS = phrase("too_many_attempts", "Too many wrong passwords. Wait five minutes and try again.")
LINK_SPENT = phrase("link_spent", "This link has been used or has expired. Sign in, or ask for a new one.")
USER_DISABLED = phrase("user_disabled", "The user {name:q} is disabled. Enable them first.")
LAST_ADMIN = phrase("last_admin", "The server needs an administrator. Make another user one first.")


def new_token() -> str:
    """Shown once, and stored only as its hash."""
    return f"intan_{secrets.token_urlsafe(32)}"


def hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def user_named(db: Session, name: str) -> User | None:
    return db.scalar(select(User).filter_by(name_key=name_key(name))) if name.isprintable() else None


def known_user(db: Session, name: str) -> User:
    user = user_named(db, name)
    if user is None:
        raise Refusal(NO_SUCH_USER(name=name))
    return user


def add_user(db: Session, name: str, *, is_admin: bool = False) -> User:
    name = name.strip()
    if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
        raise Refusal(BAD_NAME(), "name")
    if user_named(db, name):
        raise Refusal(NAME_TAKEN(name=name), "name")
    user = User(name=name, name_key=name_key(name), is_admin=is_admin, may_upload_code=is_admin)
    db.add(user)
    db.execute(delete(Link).filter_by(purpose="first_admin"))
    for welcome in installed.on_new_user:
        welcome(db, user)
    return user


def entry_path(db: Session) -> str:
    """Where to sign in; with no account yet, a new link that makes the first administrator."""
    if db.scalar(select(User.id).limit(1)):
        return "/sign-in"
    return issue_link(db, "first_admin")


def issue_link(
    db: Session, purpose: LinkPurpose, user: User | None = None, author: User | None = None
) -> str:
    """A new link, in place of any earlier one for the same person."""
    if user:
        _require_enabled(user)
    token = new_token()
    db.execute(delete(Link).filter_by(user_id=user.id if user else None))
    link = Link(purpose=purpose, token_hash=hashed(token), user=user, expires_at=now() + LINK_LIFE)
    link.author_id = author.id if author else None
    db.add(link)
    return f"/welcome/{token}"


def open_link(db: Session, token: str) -> Link:
    link = db.scalar(
        select(Link).where(Link.token_hash == hashed(token), Link.expires_at > now()).with_for_update()
    )
    if link is None or (link.user and link.user.disabled):
        raise Forbidden(LINK_SPENT())
    return link


def use_link(db: Session, token: str, name: str, password: str) -> User:
    link = open_link(db, token)
    user = link.user or add_user(db, name, is_admin=link.purpose == "first_admin")
    is_reset = user.password_hash is not None
    set_password(db, user, password)
    if is_reset:  # Whoever knew the old password could have made tokens and links with it.
        end_access(db, user, "password")
    return user


def set_password(db: Session, user: User, password: str) -> None:
    """Set it, sign the user out everywhere, and spend their link."""
    if len(password) < SHORTEST_PASSWORD:
        raise Refusal(SHORT_PASSWORD(length=SHORTEST_PASSWORD), "password")
    user.password_hash = _passwords.hash(password)
    db.execute(delete(Credential).filter_by(user_id=user.id, kind="session"))
    db.execute(delete(Link).filter_by(user_id=user.id))


def change_rights(db: Session, user: User, rights: Mapping[str, bool]) -> None:
    # Locked, so that two administrators cannot each remove the other.
    active = select(User.id).where(User.is_admin, ~User.disabled).order_by(User.id)
    db.execute(active.with_for_update(key_share=True))
    was_admin, was_disabled = user.is_admin, user.disabled
    for name, value in rights.items():
        setattr(user, name, value)
    if db.scalar(active) is None:
        raise Conflict(LAST_ADMIN())
    if user.disabled or was_disabled:  # On enabling too, for what a request made just as they were disabled.
        end_access(db, user, "account")
    elif was_admin and not user.is_admin:
        end_access(db, user, "administration")


def end_access(db: Session, user: User, ending: Ending) -> None:
    """Delete the secrets that rested on it, so that none works again if the user gets it back."""
    if ending in ("account", "password"):
        db.execute(delete(Credential).filter_by(user_id=user.id))
        db.execute(delete(Link).filter_by(user_id=user.id))
    if ending != "role":
        db.execute(delete(Link).filter_by(author_id=user.id))
    for drop in installed.on_access_ended:
        drop(db, user, ending)


def _require_enabled(user: User) -> None:
    if user.disabled:
        raise Conflict(USER_DISABLED(name=user.name))


def check_password(db: Session, name: str, password: str, address: str) -> User:
    counters = ((ATTEMPTS_PER_ADDRESS, address), (ATTEMPTS_PER_NAME, name_key(name)))
    if not all(_attempts.hit(*counter) for counter in counters):
        raise TooOften(TOO_MANY_ATTEMPTS())
    user = user_named(db, name)
    db.commit()  # Hashing is slow on purpose, and must not hold the write lock.
    if user is None or user.password_hash is None or user.disabled:
        _passwords.hash(password)  # Take as long as for a real user.
    elif _passwords.verify(password, user.password_hash):
        _attempts.clear(ATTEMPTS_PER_NAME, name_key(name))
        return user
    raise NotSignedIn(WRONG_PASSWORD(), "password")


def issue_credential(db: Session, user: User, kind: CredentialKind, name: str = "") -> tuple[Credential, str]:
    _require_enabled(user)
    token = new_token()
    expires_at = now() + SESSION_LIFE if kind == "session" else None
    credential = Credential(kind=kind, token_hash=hashed(token), user=user, name=name, expires_at=expires_at)
    return added(db, credential), token


def credential_for(db: Session, token: str, kind: CredentialKind) -> Credential | None:
    credential = db.scalar(select(Credential).filter_by(token_hash=hashed(token)))
    if credential is None or credential.kind != kind or credential.user.disabled:
        return None
    return credential if credential.expires_at is None or credential.expires_at > now() else None


def tidy(db: Session) -> None:
    db.execute(delete(Credential).where(Credential.expires_at < now()))
    db.execute(delete(Link).where(Link.expires_at < now()))
