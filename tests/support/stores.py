from sqlalchemy import MetaData

from tests.support.site import ok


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
