"""The worker process. `intan worker` executes this module, and `intan serve` starts it as a child."""

import os
import signal
import sys
from contextlib import suppress

from intan_app.core.jobs import wakeup
from intan_app.core.logs import start_logging
from intan_app.core.settings import settings


def main() -> None:
    start_logging()
    # The libraries read these once, when the fork server loads them.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = str(settings().job_threads)
    os.environ["PYTHONSAFEPATH"] = "1"
    # PyArrow's allocator would start a thread on import, and the fork server must have none.
    os.environ.setdefault("JE_ARROW_MALLOC_CONF", "background_thread:false")

    from intan_worker.pool import Pool

    pool = Pool()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            pool.start()
            if broker_url := settings().broker_url:
                from intan_worker.celery_app import listen

                listen(broker_url.get_secret_value(), pool)
            else:
                wakeup.relay(pool.wake)
                embedded = "--embedded" in sys.argv
                while os.read(sys.stdin.fileno(), 4096) if embedded else not pool.stopping.wait():
                    pool.wake()
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        pool.stop()


main()
