"""Requests queue for the database here, where waiting takes neither a thread nor a connection.

A request passes through several threads while it holds its connection or SQLite's write lock. Were every
thread taken by requests that wait for those, it could never finish. The turns together are fewer than the
connections, and each kind has its own, so that no flood of one kind stops another.
"""

import threading
from asyncio import Semaphore

READS, WRITES, UPLOADS, DOWNLOADS = Semaphore(16), Semaphore(6), Semaphore(4), Semaphore(2)

stopping = threading.Event()  # The server is shutting down, so held replies go out now.
