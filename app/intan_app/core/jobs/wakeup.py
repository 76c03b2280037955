"""Tell workers that there may be something to claim. A lost or doubled signal does no harm."""

import logging
import threading
from collections.abc import Callable
from typing import Any

log = logging.getLogger(__name__)

WAKE_TASK = "intan.wake"
wanted = threading.Event()


def relay(send: Callable[[], object]) -> None:
    """Call ``send`` whenever a wake-up is wanted, from a thread, so that no request waits for a broker."""

    def forever() -> None:
        while wanted.wait():
            wanted.clear()
            try:
                send()
            except Exception as error:
                log.warning("Could not wake the workers (%s); they will find the job.", type(error).__name__)

    threading.Thread(target=forever, name="wakeup", daemon=True).start()


def celery_app(broker_url: str) -> Any:
    from celery import Celery
    from kombu.common import Broadcast

    celery = Celery("intan", broker=broker_url, set_as_current=False)
    celery.conf.update(
        # Every worker hears every message, so a busy one cannot swallow what an idle one needs.
        task_queues=[Broadcast(WAKE_TASK)],
        task_routes={WAKE_TASK: {"queue": WAKE_TASK}},
        task_acks_late=False,
        task_ignore_result=True,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
        worker_redirect_stdouts=False,
    )
    if broker_url.startswith("rediss"):  # Left to itself, Celery would accept any certificate.
        celery.conf.broker_use_ssl = {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    return celery


def broadcast(celery: Any) -> None:
    # Celery leaves a broadcast's exchange undeclared, and on Redis such a message is silently dropped.
    celery.send_task(WAKE_TASK, retry=False, declare=[celery.amqp.queues[WAKE_TASK].exchange])
