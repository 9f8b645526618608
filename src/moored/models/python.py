"""The user's own chatbot or pipeline, as a Python function."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any

from moored.errors import InputError
from moored.files.text import storable
from moored.models.base import CallError, Model, Reply, Request
from moored.models.code_hash import remember_use
from moored.models.replies import separate_reasoning
from moored.outcome import Outcome


class PythonModel(Model):
    default_concurrency = 1  # the function may not be safe to call from several threads
    takes_effort = True
    _takes_temperature = False

    def prepare(self) -> None:
        self._chatbot, self._code = self.spec.function, self.spec.code
        self._keywords = dict(self.spec.settings.parameters)
        if effort := self.spec.settings.reasoning_effort:
            self._keywords["reasoning_effort"] = effort
        try:
            signature = inspect.signature(self._chatbot)
        except ValueError:  # some built-ins have no signature
            return
        self._takes_temperature = "temperature" in signature.parameters
        try:
            signature.bind([], **self._keywords)
        except TypeError as error:
            keywords = "".join(f", {name}" for name in self._keywords)
            raise InputError(
                f"{self.spec.name} cannot be called with a list of messages ({error}). "
                f"Write it as: def reply(messages: list[dict]{keywords}) -> str"
            ) from None

    async def complete(self, request: Request) -> Reply:
        sent = dict(self._keywords)
        if self._takes_temperature and request.temperature is not None:
            sent["temperature"] = request.temperature
        # Copies, since sibling branches share these messages and the function may change them.
        call = partial(self._chatbot, [dict(message) for message in request.messages], **sent)
        try:
            result = call() if inspect.iscoroutinefunction(self._chatbot) else await _in_thread(call)
            if inspect.isawaitable(result):
                result = await result
        except (Exception, SystemExit) as error:
            raise CallError(f"the function raised {type(error).__name__}: {error}", retry=True) from error
        if not isinstance(result, str):
            raise CallError(
                f"the function returned {type(result).__name__}, not the reply's text", retry=False
            )
        text, reasoning, outcome = separate_reasoning(result, "", Outcome.OK)
        return Reply(text, outcome, reasoning, sent=sent, raw=storable(result))

    async def close(self) -> None:
        remember_use(self._chatbot, self._code)


async def _in_thread(call: Callable[[], Any]) -> Any:
    """Like `asyncio.to_thread`, but a function that hangs cannot keep the process from exiting."""
    future: Future[Any] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(call())
            except (StopIteration, SystemExit) as error:  # neither can pass through an asyncio future
                future.set_exception(RuntimeError(repr(error)))
            except BaseException as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
