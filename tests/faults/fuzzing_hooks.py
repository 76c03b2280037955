"""Loaded by Schemathesis. Puts real ids and keys where it would only invent unknown ones."""

import json
import os

import schemathesis

IDS = json.loads(os.environ["FURNISHED_IDS"])
REAL = {
    "dataset_ids": [IDS["datasets"]],
    "experiment_id": [IDS["experiments"]],
    "run_id": [IDS["runs"]],
    "dataset_id": IDS["datasets"],
    "algorithm": "knn",
    "kind": "permutation",
}


def made_real(value):
    """Every other text is left as it was invented."""
    if isinstance(value, list):
        return [made_real(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: REAL[key]
        if type(item) is type(REAL.get(key, ...)) and not (isinstance(item, str) and len(item) % 2)
        else made_real(item)
        for key, item in value.items()
    }


@schemathesis.hook
def before_call(context, case, kwargs):
    case.body = made_real(case.body)
