import hashlib
import lzma

from sqlalchemy import MetaData, select
from sqlalchemy.orm import undefer

from intan_app.core.blobs import service as blobs
from intan_app.core.blobs.models import Blob
from intan_app.core.store.base import Base
from intan_app.team.accounts import service as accounts
from intan_app.team.accounts.models import User
from tests.support.site import Api, ok


def all_rows(store):
    """Every row of every table as the database itself has them, in an order that no collation changes."""
    with store.reader.connect() as connection:
        (found := MetaData()).reflect(connection)
        return {
            name: sorted((dict(row) for row in connection.execute(table.select()).mappings()), key=repr)
            for name, table in found.tables.items()
        }


def answers(api, ids):
    """What a user came for, free of wording that may change."""
    experiment = ok(api.get(f"/experiments/{ids['experiments']}"))
    table = ok(api.get(f"/datasets/{ids['datasets']}"))
    return {
        "history": [each["name"] for each in ok(api.get("/experiments"))["items"]],
        "table": [table["rows"], table["classes"], [column["name"] for column in table["columns"]]],
        "verdict": experiment["verdict"]["kind"],
        "accuracy": {each["algorithm"]: each["scores"]["accuracy"]["mean"] for each in experiment["results"]},
    }


def check_whole(site, facts):
    rows = all_rows(site.store)
    assert {name: len(rows[name]) for name in facts["rows"]} == facts["rows"]
    with site.store.reading() as db:
        for mapper in Base.registry.mappers:  # Each JSON column is checked against its type as it loads.
            db.scalars(select(mapper).options(undefer("*"))).all()
        for blob in db.scalars(select(Blob)).all():
            assert hashlib.sha256(b"".join(blobs.chunks(db, blob))).hexdigest() == blob.sha256


def unpack_store(packed, site):
    (folder := site.folder / "home" / "store").mkdir(parents=True)
    (folder / "intan.sqlite").write_bytes(lzma.decompress(packed.read_bytes()))


def client_of(site, user_id):
    with site.store.writing() as db:
        return Api(site.url, accounts.issue_credential(db, db.get_one(User, user_id), "api")[1])
