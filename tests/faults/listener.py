"""Touches a file on each wake-up. A whole worker's sweeper would hide one that never comes."""

import sys
import threading
from pathlib import Path
from types import SimpleNamespace

from intan_worker.celery_app import listen

if __name__ == "__main__":
    listen(sys.argv[1], SimpleNamespace(wake=Path(sys.argv[2]).touch, stopping=threading.Event()))
