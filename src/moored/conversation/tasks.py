"""Running coroutines side by side, and from code that is not async."""

import asyncio
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor
from types import FrameType
from typing import Any, TypeVar, cast

Result = TypeVar("Result")

_SECONDS_TO_WIND_DOWN = 1.0


async def together(awaitables: Iterable[Awaitable[Result]]) -> list[Result]:
    """Like `asyncio.gather`, but an error waits for its siblings, whose replies are already paid for."""
    results = await asyncio.gather(*awaitables, return_exceptions=True)
    for result in results:
        if isinstance(result, BaseException):
            raise result
    return cast(list[Result], results)


def run_sync(coroutine: Coroutine[Any, Any, Result]) -> Result:
    """Run to the end, also in a notebook, whose own event loop is already running."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _run_in_thread(coroutine)
    on_interrupt = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is threading.main_thread() and callable(on_interrupt):
        return _run_interruptibly(coroutine, on_interrupt)
    return asyncio.run(coroutine)


def _run_interruptibly(
    coroutine: Coroutine[Any, Any, Result], on_interrupt: Callable[[int, FrameType | None], object]
) -> Result:
    """Ctrl-C cancels the work, and reaches the program's own handler once the loop has closed.

    asyncio raises a second Ctrl-C wherever the loop happens to be, which can leave a task that never ends.
    """
    first: float | None = None

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal first
        if first is None:
            first = time.monotonic()
            if not loop.is_closed():
                loop.call_soon_threadsafe(task.cancel)
        elif time.monotonic() - first > _SECONDS_TO_WIND_DOWN:
            on_interrupt(number, frame)

    try:
        with asyncio.Runner() as runner:
            loop = runner.get_loop()
            task = loop.create_task(coroutine)
            signal.signal(signal.SIGINT, interrupt)
            return loop.run_until_complete(task)
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
        if first is not None:
            on_interrupt(signal.SIGINT, None)


def _run_in_thread(coroutine: Coroutine[Any, Any, Result]) -> Result:
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)
    try:
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(loop.run_until_complete, task).result()
            except KeyboardInterrupt:
                loop.call_soon_threadsafe(task.cancel)
                raise
    finally:
        loop.close()
