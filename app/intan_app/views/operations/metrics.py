"""What Prometheus reads. Requests are counted by this process; the rest is read from the database."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, Histogram, Metric, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from intan_app.views.operations.api import ServerStatus

_process = CollectorRegistry()
ProcessCollector(registry=_process)
_requests = Histogram(
    "intan_request_seconds",
    "Time taken to answer.",
    ["route", "status"],
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10),
    registry=_process,
)


def count_request(route: str, status: int, seconds: float) -> None:
    _requests.labels(route, status).observe(seconds)


def exposition(status: ServerStatus) -> bytes:
    return generate_latest(_process) + generate_latest(_Server(status))


class _Server(Collector):
    def __init__(self, status: ServerStatus) -> None:
        self.status = status

    def collect(self) -> Iterator[Metric]:
        alive, queue = [worker for worker in self.status.workers if worker.alive], self.status.queue
        oldest = max((each.oldest_seconds for each in queue), default=0)
        for name, meaning, value in (
            ("workers", "Workers alive.", len(alive)),
            ("slots", "Slots of the workers alive.", sum(worker.slots for worker in alive)),
            ("jobs_queued", "Jobs waiting.", sum(each.queued for each in queue)),
            ("jobs_running", "Jobs running.", sum(each.running for each in queue)),
            ("oldest_job_seconds", "Age of the oldest unfinished job.", oldest),
            ("database_bytes", "Size of the database.", self.status.storage.database_bytes),
            ("file_bytes", "Size of the files kept in it.", self.status.storage.file_bytes),
        ):
            yield GaugeMetricFamily(f"intan_{name}", meaning, value)
