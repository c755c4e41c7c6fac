"""Where a job runs, so that a large one holds up no other.

Small jobs take turns on one thread. More threads would gain nothing under the GIL, and the word
caches and parsers are not made to be shared. A large job there would stall the rest, so it goes to
a worker process, and the very largest queue apart from those of middling size.
"""

import logging
import os
import re
import traceback
from collections.abc import Awaitable, Callable
from functools import cache

import anyio
from anyio import to_process, to_thread

from readlevel.core.errors import ReadlevelError, TooLargeError
from readlevel.server import limits
from readlevel.server.bodies import Call
from readlevel.server.replies import Reply, data_reply, refusal

Job = Callable[[Call], Reply]

_SMALL_BYTES = 40_000
_MEDIUM_BYTES = 500_000
# The size of a zip or PDF file says little about how much text is in it. Parsing is slow, and so
# are the best models.
_SLOW = re.compile(rb'PK\x03\x04|%PDF-|\b\w\w-best\b|"grammar"(?!\s*:\s*false)')
_WORKER_NICENESS = 5
# Nobody reads this answer: the code is the one that proxies log for a client that has left.
_ABANDONED = Reply(499, b"{}")

_log = logging.getLogger("readlevel.server")


class Lanes:
    def __init__(self) -> None:
        self._small = anyio.Semaphore(1)
        self._medium = anyio.Semaphore(2)
        self._large = anyio.Semaphore(1)
        self._workers = anyio.CapacityLimiter(3)

    async def run(self, job: Job, call: Call, has_left: Callable[[], Awaitable[bool]]) -> Reply:
        is_small = len(call.body) <= _SMALL_BYTES and not _SLOW.search(call.body)
        in_worker = self._medium if len(call.body) <= _MEDIUM_BYTES else self._large
        async with self._small if is_small else in_worker:
            # The editor drops a request as soon as the text changes again.
            if await has_left():
                return _ABANDONED
            if is_small:
                reply, fault = await to_thread.run_sync(_attempt, job, call)
            else:
                reply, fault = await self._run_in_worker(job, call)
        if fault:
            _log.error("A request failed:\n%s", fault)
        return reply

    async def _run_in_worker(self, job: Job, call: Call) -> tuple[Reply, str | None]:
        with anyio.move_on_after(limits.MAX_SECONDS):
            try:
                return await to_process.run_sync(
                    _attempt_in_worker, job, call, cancellable=True, limiter=self._workers
                )
            except anyio.BrokenWorkerProcess:
                message = "The process that read the text ended, perhaps for lack of memory."
                return data_reply({"message": f"{message} Try again."}, 503), message
        too_slow = TooLargeError(
            f"The request took more than {limits.MAX_SECONDS} seconds. Send it in parts."
        )
        return refusal(too_slow), None


def _attempt(job: Job, call: Call) -> tuple[Reply, str | None]:
    """The reply, and for a bug a trace without the exception's message, which may quote text."""
    try:
        return job(call), None
    except ReadlevelError as error:
        return refusal(error), None
    except Exception as error:
        message = "This is a fault in readlevel, not in the request. The server's log has a trace."
        trace = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
        return data_reply({"message": message}, 500), trace


def _attempt_in_worker(job: Job, call: Call) -> tuple[Reply, str | None]:
    _yield_to_the_server()
    return _attempt(job, call)


@cache
def _yield_to_the_server() -> None:
    if hasattr(os, "nice"):
        os.nice(_WORKER_NICENESS)
