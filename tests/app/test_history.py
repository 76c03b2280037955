import httpx2
import pytest

from intan_app.views.history.cards import MOST_WHEN_RARE
from tests.support import samples
from tests.support.site import ok, worded
from tests.support.site_fixtures import EITHER_SITE

SMALL = {"folds": 3, "repeats": 2}


@pytest.fixture(scope="module", params=EITHER_SITE)
def lab(request):
    """One user's three experiments. A test leaves them as it found them."""
    api = request.getfixturevalue(request.param).new_user()
    api.table = api.upload(samples.patients(), "Щитовидная железа.csv")
    other = api.upload(samples.blobs(60), "points.csv")
    api.first = api.compare(api.table, "knn", name="Пробный ЗАПУСК", **SMALL)
    one_neighbour = {"algorithm": "knn", "params": {"n_neighbors": 1}}
    api.second = api.compare(api.table, one_neighbour, "logistic", name="Ещё раз, 100%", **SMALL)
    api.third = api.compare(other, "kmeans", task="clustering", name="blobs")
    ok(api.patch(f"/experiments/{api.third['id']}", json={"note": "Для Статьи"}))
    ok(api.put(f"/experiments/{api.second['id']}/tags", json={"tags": "Отчёт, draft, ОТЧЕТ,"}))
    ok(api.put(f"/experiments/{api.first['id']}/star"))
    return api


def found(api, **search):
    order = {api.first["id"]: 1, api.second["id"]: 2, api.third["id"]: 3}
    return [order.get(item["id"]) for item in ok(api.get("/experiments", params=search))["items"]]


def test_search_ignores_letter_case_in_russian_too(lab):
    expected = {
        "пРОБНЫЙ запуск": [1],
        "ЕЩЕ": [2],
        "стать": [3],
        "ЩИТОВИД": [2, 1],
        "LOGISTIC Regression": [2],
        "щитовид отчет": [2],
        "%": [2],
        "b_obs": [],
        "b?obs": [],
        "b*": [],
        "видная": [2, 1],
        "щитовидность": [],  # The index has its first eight letters.
        "СРЕДНИХ": [3],
        "соседи пробный": [1],
        '"пробный  запуск"': [1],
        '"запуск пробный"': [],
        '"запуск щитовидная"': [],  # The end of its name and the start of its table's.
        "«ещё раз» “logistic regression”": [2],
        '"для статьи': [3],
        '""': [3, 2, 1],
    }
    assert {words: found(lab, q=words) for words in expected} == expected


def test_a_word_too_common_for_the_index_is_found_all_the_same(lab):
    path = f"/experiments/{lab.first['id']}"
    ok(lab.patch(path, json={"note": " ".join(f"zz{number}" for number in range(MOST_WHEN_RARE + 1))}))
    results = found(lab, q="zz"), found(lab, q="zz zz499"), found(lab, q="zz blobs")
    ok(lab.patch(path, json={"note": ""}))

    assert results == ([1], [1], [])


def test_no_character_of_a_search_is_a_wildcard(lab):
    path = f"/experiments/{lab.first['id']}"
    ok(lab.patch(path, json={"note": "dose 95% a_b/c"}))
    results = [found(lab, q=words) for words in ("95%", "a_b/c", '"dose 9%"', '"dose _5"')]
    ok(lab.patch(path, json={"note": ""}))

    assert results == [[1], [1], [], []]


def test_a_comment_is_found_until_it_is_removed(lab):
    comment = ok(lab.post(f"/experiments/{lab.first['id']}/comments", json={"text": "Спорный\nРЕЗУЛЬТАТ"}))
    results = [found(lab, q=words) for words in ("спорн", '"спорный результат" запуск', "спорн blobs")]
    ok(lab.delete(f"/comments/{comment['id']}"))

    assert (results, found(lab, q="спорн")) == ([[1], [1], []], [])


def test_tags_saved_from_an_old_page_keep_a_colleagues_changes(lab):
    path = f"/experiments/{lab.third['id']}/tags"
    ok(lab.put(path, json={"tags": "kept, theirs, mine to drop"}))  # A colleague has dropped "old".

    saved = ok(lab.put(path, json={"tags": "Kept, old, new", "was": ["kept", "old", "mine to drop"]}))
    ok(lab.put(path, json={"tags": []}))

    assert saved["tags"] == ["Kept", "new", "theirs"]


def test_a_note_that_has_changed_since_it_was_read_is_not_overwritten(lab):
    path = f"/experiments/{lab.third['id']}"

    refusal = lab.patch(path, json={"name": "other", "note": "Mine", "was": {"note": ""}})

    assert (refusal.status_code, refusal.json()["field"]) == (409, "note")
    assert "Для Статьи" in refusal.json()["detail"]
    assert [ok(lab.get(path))[key] for key in ("name", "note")] == ["blobs", "Для Статьи"]


def test_filters_narrow_the_history(lab):
    assert found(lab, task="clustering") == found(lab, verdict="descriptive") == [3]
    assert found(lab, method="knn") == found(lab, dataset_id=lab.table["id"]) == [2, 1]
    assert found(lab, tag="отчет") == found(lab, method="logistic") == [2]
    assert found(lab, starred=True) == [1]
    assert found(lab, status="done", author_id=lab.user_id, project_id=lab.project_id) == [3, 2, 1]
    assert found(lab, status="failed") == found(lab, author_id=lab.user_id + 1) == []


@pytest.mark.parametrize(
    ("sort", "order"), [("newest", [3, 2, 1]), ("oldest", [1, 2, 3]), ("name", [3, 2, 1])]
)
def test_pages_follow_each_other_in_every_order(lab, sort, order):
    cursor = ok(lab.get("/experiments", params={"sort": sort, "limit": 2}))["next"]

    assert found(lab, sort=sort, limit=2) + found(lab, sort=sort, cursor=cursor) == order


def test_runs_are_listed_page_by_page_with_their_scores(lab):
    results = [result for each in (lab.first, lab.second, lab.third) for result in each["results"]][::-1]
    listed, page = [], {"next": None}
    while not listed or page["next"]:
        page = ok(lab.get("/runs", params={"limit": 2} | ({"cursor": page["next"]} if listed else {})))
        listed += page["items"]

    assert [(run["id"], run["label"]) for run in listed] == [(run["run_id"], run["label"]) for run in results]
    assert listed[-1]["scores"]["accuracy"]["mean"] == results[-1]["scores"]["accuracy"]["mean"]
    assert [run["params"] for run in ok(lab.get("/runs?method=knn"))["items"]] == [{"n_neighbors": 1}, {}]


def test_a_renamed_experiment_is_found_by_its_new_name_only(lab):
    path = f"/experiments/{lab.third['id']}"
    ok(lab.patch(path, json={"name": "Облака"}))
    results = found(lab, q="облака"), found(lab, q="blobs")
    ok(lab.patch(path, json={"name": "blobs"}))

    assert results == ([3], [])


def test_all_tries_on_a_table_come_with_a_caution(lab):
    again = lab.upload(samples.patients(), "the same bytes.csv")

    tried = ok(lab.get(f"/datasets/{again['id']}/tried"))

    caution, grid = tried["panels"]
    assert (tried["experiments"], tried["runs"]) == (2, 3)
    assert "optimistic" in caution["text"]
    assert [row[1] for row in grid["rows"]] == sorted((row[1] for row in grid["rows"]), reverse=True)


@pytest.mark.slow
def test_side_by_side_marks_what_differs_and_tests_as_one_experiment_would(lab):
    chosen = {"experiment_id": [lab.first["id"], lab.second["id"]]}

    view = ok(lab.post("/side-by-side?wait=300", json=chosen))

    marked = [[each["value"] for each in run["settings"] if each["differs"]] for run in view["runs"]]
    assert marked == [["5"], ["1"], ["Logistic regression"], [], []]
    assert [each["title"] for each in view["sides"][0]["settings"] if each["differs"]] == ["Methods"]
    one = lab.compare(
        lab.table, "knn", {"algorithm": "knn", "params": {"n_neighbors": 1}}, "logistic", **SMALL
    )
    ok(lab.delete(f"/experiments/{one['id']}"))
    [test] = view["tests"]
    assert worded(test["verdict"]) == worded(one["verdict"])
    assert {run["label"]: run["difference"] for run in test["results"]} == {
        run["label"]: run["difference"] for run in one["results"]
    }


@pytest.mark.slow
def test_side_by_side_marks_a_change_of_tuning_grid(either_api):
    table = either_api.upload(samples.blobs(30))
    grids = ([1, 3], {"low": 1, "high": 3, "steps": 2}, [1, 5])
    ids = [
        either_api.compare(table, {"algorithm": "knn", "tune": {"n_neighbors": grid}}, folds=2, repeats=1)[
            "id"
        ]
        for grid in grids
    ]

    def marked(*chosen):
        runs = ok(either_api.get("/side-by-side", params={"experiment_id": chosen}))["runs"]
        return [each["value"] for run in runs for each in run["settings"] if each["differs"]]

    assert (marked(ids[0], ids[1]), marked(ids[0], ids[2])) == ([], ["1; 3", "1; 5"])


def test_side_by_side_marks_a_change_of_decision_rule(api):
    table, rules = api.upload(samples.patients(rows=40)), (None, {"threshold": 0.3})
    ids = [api.compare(table, "logistic", decision=rule, folds=2, repeats=1, wait=0)["id"] for rule in rules]

    sides = ok(api.get("/side-by-side", params={"experiment_id": ids}))["sides"]

    marked = [
        each["value"] for side in sides for each in side["settings"] if each["title"] == "Decision rule"
    ]
    assert marked == ["Best for the measure", "threshold = 0.3"]
    assert "Decision rule" in [each["title"] for each in sides[1]["settings"] if each["differs"]]


@pytest.mark.slow
def test_runs_on_different_splits_are_not_tested(lab):
    other = lab.compare(lab.table, "logistic", seed=1, **SMALL)
    chosen = {"experiment_id": [lab.first["id"], other["id"]]}

    view, refusal = ok(lab.get("/side-by-side", params=chosen)), lab.post("/side-by-side", json=chosen)
    ok(lab.delete(f"/experiments/{other['id']}"))

    assert ([side["splits"] for side in view["sides"]], view["tests"]) == ([1, 2], [])
    assert [each["title"] for each in view["sides"][0]["settings"] if each["differs"]] == ["Seed", "Methods"]
    assert refusal.json()["code"] == "no_shared_splits"


@pytest.mark.slow
def test_an_exact_repeat_computes_the_same_again(api):
    sweep = {"algorithm": "knn", "sweep": {"n_neighbors": [1, 3]}}
    first = api.compare(api.upload(samples.patients()), sweep, seed=7, **SMALL)

    again = ok(api.post(f"/experiments/{first['id']}/repeat?wait=300"))

    assert not {run["run_id"] for run in first["results"]} & {run["run_id"] for run in again["results"]}
    assert (again["plan"], worded(again["verdict"])) == (first["plan"], worded(first["verdict"]))
    assert [(run["label"], run["scores"]) for run in again["results"]] == [
        (run["label"], run["scores"]) for run in first["results"]
    ]


@pytest.mark.slow
def test_a_comment_is_removed_only_by_its_author_or_an_owner(site, api):
    path = f"/experiments/{api.compare(api.upload(samples.blobs(30)), 'knn', **SMALL)['id']}/comments"
    editor = site.new_user()
    ok(api.post(f"/projects/{api.project_id}/members", json={"name": editor.name}))
    mine, theirs = ok(api.post(path, json={"text": "one"})), ok(editor.post(path, json={"text": "two"}))

    assert editor.delete(f"/comments/{mine['id']}").status_code == 403
    ok(api.delete(f"/comments/{theirs['id']}"))
    assert [(each["author"], each["text"]) for each in ok(editor.get(path))["items"]] == [(api.name, "one")]


@pytest.mark.slow
def test_a_shared_report_is_read_by_anyone_until_it_is_revoked(either_site, either_api):
    site, api = either_site, either_api
    experiment = api.compare(api.upload(samples.blobs(30)), "knn", name="For the referee", **SMALL)
    path, editor = f"/experiments/{experiment['id']}", site.new_user()
    ok(api.post(f"/projects/{api.project_id}/members", json={"name": editor.name}))
    mine, theirs = ok(api.post(f"{path}/shares")), ok(editor.post(f"{path}/shares"))

    def statuses():
        return [httpx2.get(share["link"], timeout=120).status_code for share in (mine, theirs)]

    ok(api.patch(path, json={"note": "Between ourselves"}))
    public = httpx2.get(mine["link"], timeout=120).text
    assert "For the referee" in public
    assert "Between ourselves" not in public
    assert "Between ourselves" in api.get(f"{path}/report").text
    assert ok(api.get("/experiments"))["items"][0]["shared"]
    ok(editor.post(f"/projects/{api.project_id}/leave"))
    ok(api.post(f"/projects/{api.project_id}/members", json={"name": editor.name}))
    assert statuses() == [200, 403]
    ok(api.delete(path))
    assert statuses() == [403, 403]
    ok(api.post(f"{path}/restore"))
    ok(api.delete(f"/shares/{mine['id']}"))
    assert statuses() == [403, 403]
    theirs, admin = ok(editor.post(f"{path}/shares")), site.new_user(admin=True)
    for disabled in (True, False):
        ok(admin.patch(f"/users/{editor.user_id}", json={"disabled": disabled}))
    assert statuses() == [403, 403]
    assert not ok(api.get("/experiments"))["items"][0]["shared"]
