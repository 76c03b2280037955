"""Write a small store with this version: ``python -m tests.stores.make``.

Run it whenever a version with a new migration is released, and keep the earlier files.
"""

import json
import lzma
import tempfile
from pathlib import Path

from intan_app.core.store.schema import revision_of
from intan_app.team.accounts import service as accounts
from intan_app.team.accounts.models import User
from tests.support.furnished import furnish
from tests.support.site import Site
from tests.support.stores import all_rows, answers

PASSING = {"workers"}  # Empty whenever the server is stopped.


def main():
    with tempfile.TemporaryDirectory() as folder:
        with Site(folder) as site:
            api = site.serve().new_user("Анна", admin=True)
            ids = furnish(site, api)
            facts = {"user_id": api.user_id, "ids": ids, "answers": answers(api, ids)}
        with site.store.writing() as db:
            accounts.issue_link(db, "password", db.get_one(User, ids["users"]))
            revision = revision_of(db.connection())
        facts["rows"] = {
            name: len(rows) for name, rows in all_rows(site.store).items() if name not in PASSING
        }
        if empty := [name for name, rows in facts["rows"].items() if not rows]:
            raise SystemExit(f"Give these tables a row in tests/support/furnished.py: {empty}")
        copy = Path(folder) / "copy.sqlite"
        site.store.reader.raw_connection().cursor().execute("VACUUM INTO ?", [str(copy)])
        target = Path(__file__).with_name(f"{revision}.sqlite.xz")
        target.write_bytes(lzma.compress(copy.read_bytes()))
        target.with_name(f"{revision}.json").write_text(json.dumps(facts, indent=1) + "\n")
        print(target)


if __name__ == "__main__":
    main()
