"""Many requests at the same moment."""

import asyncio
import time

import httpx2


def crowd(api, count, method, path, reading, **options):
    """The statuses of ``count`` such requests, and the seconds of each GET of ``reading`` meanwhile."""

    async def run():
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        settings = {"base_url": api.base_url, "headers": api.headers, "timeout": 300, "limits": limits}
        async with httpx2.AsyncClient(**settings) as client:
            replies = asyncio.gather(*(client.request(method, path, **options) for _ in range(count)))
            reads = []
            while not reads or not replies.done():
                reads.append(await asyncio.to_thread(read))
                await asyncio.sleep(0.05)
            return [reply.status_code for reply in await replies], reads

    def read():
        started = time.perf_counter()
        api.get(reading).raise_for_status()
        return time.perf_counter() - started

    return asyncio.run(run())
