from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from intan.messages import VERBATIM
from intan.methods.spsa.stream import StreamClusterer
from intan_app.core.jobs import protocol
from intan_app.work.streams.service import MOST_WAITING
from tests.support.site import Site, ok

CENTRES = np.array([[0.0, 0], [20, 0], [0, 20], [20, 20]])
BLOBS, CLASSES = make_blobs(2400, centers=CENTRES, random_state=0)


def new_stream(api, **settings):
    body = {"name": "Sensors", "n_clusters": 4, **settings}
    return f"/streams/{ok(api.post(f'/projects/{api.project_id}/streams', json=body))['id']}"


def send(api, stream, rows, key=None, wait=300):
    headers = {"Idempotency-Key": key} if key else {}
    return api.post(
        f"{stream}/batches?wait={wait}", json={"rows": np.asarray(rows).tolist()}, headers=headers
    )


def centres_of(api, stream):
    return [cluster["centre"] for cluster in ok(api.get(stream))["clusters"]]


def centres_after(batches):
    clusterer = StreamClusterer(4, 2)
    for batch in batches:
        clusterer.learn(batch)
    return clusterer.centres


def test_each_row_gets_the_cluster_whose_centre_is_listed_under_that_number(either_api):
    stream = new_stream(either_api)

    replies = [ok(send(either_api, stream, batch)) for batch in np.split(BLOBS, 3)]

    clusters = np.concatenate([reply["clusters"] for reply in replies])
    centre = {each["cluster"]: each["centre"] for each in ok(either_api.get(stream))["clusters"]}
    assert adjusted_rand_score(CLASSES, clusters) == 1
    assert_allclose([centre[cluster] for cluster in clusters], CENTRES[CLASSES], atol=0.3)
    assert [reply["rows_seen"] for reply in replies] == [800, 1600, 2400]
    assert replies[-1]["loss"] == pytest.approx(
        2 / 101, rel=0.15
    )  # Unit variance in columns of variance 101.


def test_a_batch_sent_many_times_at_once_with_one_key_counts_once(either_api):
    stream = new_stream(either_api)

    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: ok(send(either_api, stream, BLOBS[:50], "first")), range(4)))
    replies.append(ok(send(either_api, stream, BLOBS[:50], "first")))
    other_rows = send(either_api, stream, BLOBS[50:100], "first")

    assert all(reply == replies[0] for reply in replies)
    assert (other_rows.status_code, other_rows.json()["code"]) == (409, "stream_key_reused")
    assert ok(either_api.get(stream))["rows_seen"] == len(replies[0]["clusters"]) == 50


@pytest.mark.slow
def test_concurrent_batches_are_applied_one_after_another(either_api):
    stream, batches = new_stream(either_api), np.split(BLOBS, 6)

    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(lambda batch: ok(send(either_api, stream, batch)), batches))

    order = np.argsort([reply["id"] for reply in replies])
    assert [replies[index]["rows_seen"] for index in order] == [400, 800, 1200, 1600, 2000, 2400]
    assert_allclose(
        centres_of(either_api, stream), centres_after(batches[index] for index in order), atol=1e-9
    )


@pytest.mark.slow
def test_the_count_is_estimated_on_request_and_a_restart_adopts_it(either_api):
    stream = new_stream(either_api, n_clusters=2)
    assert either_api.post(f"{stream}/estimates").json()["code"] == "stream_too_few_rows"
    send(either_api, stream, BLOBS[:400])

    estimate = ok(either_api.post(f"{stream}/estimates?wait=300"))
    assert (estimate["n_clusters"], len(centres_of(either_api, stream))) == (4, 2)
    ok(either_api.post(f"{stream}/restarts?wait=300", json={"n_clusters": 4}))

    assert (
        adjusted_rand_score(CLASSES[400:600], ok(send(either_api, stream, BLOBS[400:600]))["clusters"]) == 1
    )


def test_forgetting_can_be_switched_on_and_lets_centres_follow_the_data(api):
    shifts = []
    for memory in (None, 50):
        stream = new_stream(api)
        send(api, stream, BLOBS)
        ok(api.patch(stream, json={"memory": memory}))
        assert ok(api.patch(stream, json={"name": "Renamed"}))["memory"] == memory
        send(api, stream, BLOBS + 4)
        shifts.append(np.mean(centres_of(api, stream)) - CENTRES.mean())

    assert_allclose(shifts, [2, 4], atol=0.3)  # Half of all the rows have moved by 4.


def test_objects_are_read_by_column_name_in_any_order(api):
    stream = new_stream(api, n_clusters=2)

    reply = ok(api.post(f"{stream}/batches", json={"rows": [{"вес": 1, "b": 2}, {"b": 2, "вес": 1}]}))

    assert (reply["clusters"], ok(api.get(stream))["columns"]) == ([1, 1], ["вес", "b"])
    assert centres_of(api, stream) == [[1, 2]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("[[1, 2], [3]]", "Row 2 has 1 value, but the stream's columns are “a” and “b”"),
        ("[[1, null]]", "Row 1 has no value for “b”"),
        ("[[NaN, 1]]", "Row 1 has no value for “a”"),
        ('[{"a": 1}]', "Row 1 has no value for “b”"),
        ('[{"a": 1, "b": 2, "B": 3}]', "Row 1 has the column “B”"),
        ('[[1, "2,5"]]', "Row 1 has “2,5” for “b”"),
        ("[[true, 1]]", "Send a number"),
        ("[[1e200, 1]]", "must lie between"),
        ("[1, 2]", "Row 1 must be a list"),
        ("[]", "at least 1 item"),
        (str([[1, 2]] * 10_001), "at most 10,000 items"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_batch_is_refused_with_its_cause_and_leaves_nothing(api, rows, cause):
    stream = new_stream(api, columns=["a", "b"])

    reply = api.post(
        f"{stream}/batches", content=f'{{"rows": {rows}}}', headers={"Content-Type": "application/json"}
    )

    assert reply.status_code == 422
    assert cause in reply.json()["detail"]
    assert ok(api.get(f"{stream}/steps"))["items"] == []


@pytest.mark.parametrize("columns", [[], ["a", "a"], ["a\0"], [f"c{n}" for n in range(101)]])
def test_unusable_column_names_are_refused(api, columns):
    reply = api.post(f"/projects/{api.project_id}/streams", json={"name": "Bad", "columns": columns})

    assert (reply.status_code, reply.json()["field"]) == (422, "columns")


@pytest.mark.parametrize("width", [1, 3])
def test_the_panels_draw_every_centre_whatever_the_number_of_columns(api, width):
    stream = new_stream(api, n_clusters=2)
    send(api, stream, [[0] * width])
    send(api, stream, [[10] * width])

    centres, loss, table = ok(api.get(f"{stream}/panels?x=x3&y=unknown"))["items"]

    assert [trace["y"][-1] for trace in centres["data"][-2:]] == [0, 10]
    assert loss["data"][0]["x"] == [1, 2]
    assert [row[1:3] for row in table["rows"]] == [[50, 0], [50, 10]]


def test_an_outsider_finds_neither_the_stream_nor_its_batches(api, site):
    stream = new_stream(api)
    step = ok(send(api, stream, BLOBS[:5]))

    with site.new_user() as outsider:
        replies = (
            outsider.get(stream),
            outsider.get(f"/stream-steps/{step['id']}"),
            send(outsider, stream, BLOBS),
        )

    assert [reply.status_code for reply in replies] == [404] * 3


@pytest.mark.slow
def test_a_server_killed_with_batches_waiting_loses_none(tmp_path):
    batches = np.split(BLOBS, 6)
    with Site(tmp_path, lease_seconds=3) as site, site.serve().new_user() as api:
        stream = new_stream(api)
        send(api, stream, batches[0], "0")
        for number in range(1, 5):
            ok(send(api, stream, batches[number], str(number), wait=0))
        site.web.kill()
        site.web.wait()
        site.serve()

        for number, batch in enumerate(batches):
            assert ok(send(api, stream, batch, str(number)))["rows_seen"] == 400 * (number + 1)

        assert_allclose(centres_of(api, stream), centres_after(batches), atol=1e-9)


@pytest.mark.slow
def test_a_failed_batch_blocks_nothing_and_a_backlog_is_bounded(tmp_path, postgres, broker):
    with Site(tmp_path, database_url=postgres.new_database(), broker_url=broker.url) as site:
        api = site.serve().new_user()  # With no worker, the test takes the jobs itself.
        stream = new_stream(api)
        steps = [ok(send(api, stream, BLOBS[:1], str(number), wait=0)) for number in range(MOST_WAITING)]
        assert send(api, stream, BLOBS[:1], wait=0).status_code == 429

        with site.store.writing() as db:
            first = protocol.claim(db, "test", quick=True)
            assert protocol.claim(db, "test", quick=True) is None
            protocol.fail(db, first, VERBATIM(text="Out of memory"))
            assert protocol.claim(db, "test", quick=True).job_id == first.job_id + 1

        assert ok(api.get(f"/stream-steps/{steps[0]['id']}"))["error"]["text"] == "Out of memory"
        assert ok(send(api, stream, BLOBS[:1], "0", wait=0))["id"] > steps[-1]["id"]


def test_a_stream_restored_from_the_trash_goes_on_where_it_stood(api):
    stream, batches = new_stream(api), np.split(BLOBS, 4)
    for number, batch in enumerate(batches[:3]):
        ok(send(api, stream, batch, str(number), wait=0))

    ok(api.delete(stream))
    assert send(api, stream, batches[3]).status_code == 404
    ok(api.post(f"{stream}/restore"))

    for number, batch in enumerate(batches):
        assert ok(send(api, stream, batch, str(number)))["rows_seen"] == 600 * (number + 1)


def test_a_wild_row_is_named_and_leaves_the_centres(api):
    stream = new_stream(api)
    ok(send(api, stream, BLOBS[:1200]))

    step = ok(send(api, stream, [[0, 0], [9999, 0], [20, 0]]))

    assert step["outliers"] == [2]
    assert step["clusters"][1] == step["clusters"][2]
    assert_allclose(sorted(np.round(centres_of(api, stream)).tolist()), sorted(CENTRES.tolist()))
