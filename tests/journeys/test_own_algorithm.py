"""An author's algorithm against five others on ten tables, by API alone."""

import pandas as pd
import pytest
from sklearn.datasets import make_classification

from tests.support.own_algorithms import upload_example
from tests.support.site import ok

RIVALS = ("nearest_centroid", "knn", "naive_bayes", "logistic", "tree")


def table(seed):
    X, y = make_classification(36, 5, n_clusters_per_class=1, class_sep=0.8, random_state=seed)
    return pd.DataFrame(X.round(3), columns=list("abcde")).assign(**{"class": y}).to_csv(index=False)


@pytest.mark.slow
def test_an_own_algorithm_takes_its_place_in_a_critical_difference_diagram(site, api):
    ok(site.new_user(admin=True).patch(f"/users/{api.user_id}", json={"may_upload_code": True}))
    mine = upload_example(api, "centroid.py")
    tables = [api.upload(table(seed), f"table {seed}.csv") for seed in range(10)]

    experiment = api.compare(
        tables[0],
        mine["key"],
        *RIVALS,
        dataset_ids=[each["id"] for each in tables],
        folds=3,
        repeats=1,
        decision="own",  # The example gives no scores, to which another rule could apply.
        wait=800,
    )

    assert [each["status"] for each in experiment["results"]] == ["done"] * 70
    panels = ok(api.get(f"/experiments/{experiment['id']}/tabs/tables"))["panels"]
    diagram = next(panel for panel in panels if panel["kind"] == "chart")
    assert diagram["title"] == "Critical-difference diagram"
    ranks = dict(name.rsplit(" · ", 1) for name in diagram["layout"]["yaxis"]["ticktext"])
    assert ranks["centroid v1"] == ranks["Nearest centre"]  # The same method, so tied on every table.
    assert sum(map(float, ranks.values())) == pytest.approx(1 + 2 + 3 + 4 + 5 + 6)
