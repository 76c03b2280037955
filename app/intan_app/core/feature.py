"""What a feature of the server declares, and what the loaded features have added between them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class Feature:
    """What one folder adds to the server. All are listed in ``intan_app.features``.

    Parts are given as "module" or "module:name" within the folder, so that each process imports only those
    that it needs: `intan --help` no database, and the web process no scikit-learn.
    """

    folder: str  # Such as "work.datasets".
    tables: Sequence[str] = ()  # Modules of SQLAlchemy models.
    api: Sequence[str] = ()  # Modules whose `router` goes under /api/v1.
    pages: Sequence[str] = ()  # Modules whose `router` answers with HTML.
    commands: Sequence[str] = ()  # Modules whose `commands` join the `intan` command.
    jobs: Sequence[str] = ()  # `JobKind` objects.
    slots: Sequence[str] = ()  # Places on other features' pages, filled by templates/<folder>/slots/.
    tidy: Sequence[str] = ()  # f(db), called now and then.
    drop_leftovers: Sequence[str] = ()  # f(db, of_jobs) deletes what those jobs left that no list shows.
    on_new_user: Sequence[str] = ()  # f(db, user), in the transaction that adds the user.
    on_access_ended: Sequence[str] = ()  # f(db, user, ending) deletes the links that must not come back.

    def load(self, parts: Sequence[str]) -> list[Any]:
        return [resolve_name(f"intan_app.{self.folder}.{part}") for part in parts]


@dataclass
class Installed:
    """How a lower layer reaches what the features above it declared. ``intan_app.features.load`` fills it."""

    job_kinds: dict[str, Any] = field(default_factory=dict)
    slots: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    tidy: list[Callable[..., None]] = field(default_factory=list)
    drop_leftovers: list[Callable[..., None]] = field(default_factory=list)
    on_new_user: list[Callable[..., None]] = field(default_factory=list)
    on_access_ended: list[Callable[..., None]] = field(default_factory=list)

    def add(self, feature: Feature) -> None:
        feature.load(feature.tables)
        self.job_kinds |= {kind.name: kind for kind in feature.load(feature.jobs)}
        for slot in feature.slots:
            self.slots[slot].append(f"{feature.folder.rpartition('.')[2]}/slots/{slot}.html")
        self.tidy += feature.load(feature.tidy)
        self.drop_leftovers += feature.load(feature.drop_leftovers)
        self.on_new_user += feature.load(feature.on_new_user)
        self.on_access_ended += feature.load(feature.on_access_ended)


installed = Installed()
