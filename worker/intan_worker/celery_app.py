"""Team mode's wake-up: a Celery message that names no job and means "look for one"."""

from celery.signals import worker_shutting_down

from intan_app.core.jobs import wakeup
from intan_worker.pool import Pool


def listen(broker_url: str, pool: Pool) -> None:
    """Wake the pool on every message, until the process is told to stop."""
    celery = wakeup.celery_app(broker_url)

    @celery.task(name=wakeup.WAKE_TASK)
    def wake() -> None:
        pool.wake()

    def wake_everyone() -> None:
        pool.wake()
        wakeup.broadcast(celery)

    @worker_shutting_down.connect
    def stop(**_details: object) -> None:
        pool.stopping.set()  # At once, however long Celery takes to let go of the broker.

    wakeup.relay(wake_everyone)
    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    celery.Worker(pool="solo", quiet=True, loglevel="WARNING", **alone).start()
