"""`http:` models: any chatbot behind HTTP, reached by the request that its settings describe."""

import json
import re
import uuid
from collections.abc import Sequence
from dataclasses import replace
from http.cookies import CookieError, SimpleCookie
from typing import Any
from urllib.parse import quote

from moored.errors import InputError, MooredError
from moored.files.paths import paths_to_text, value_at
from moored.models.addresses import checked_address
from moored.models.base import CallError, Message, Model, Reply, Reporter, Request, Session
from moored.models.credentials import VARIABLE, Credentials
from moored.models.endpoint import Endpoint, HttpResponse
from moored.models.failures import Failure
from moored.models.replies import separate_reasoning
from moored.models.spec import ModelSpec
from moored.models.streams import pieces_of
from moored.models.templates import LISTS, TEXTS, filled, slots_in
from moored.outcome import Outcome

_HEADER = "header:"
_SPEAKERS = {"system": "System", "user": "User", "assistant": "Assistant"}


class HttpChatbot(Model):
    """Making one checks its template, so that `--dry-run` does too."""

    def __init__(self, spec: ModelSpec, reporter: Reporter) -> None:
        super().__init__(spec, reporter)
        self._settings = settings = spec.settings
        self._where = where = f'[models."{spec.name}"] in moored.toml'
        if missing := [name for name in ("url", "body") if not getattr(settings, name)]:
            raise InputError(
                f"{spec.name} needs `{missing[0]}` under {where}, as in:\n"
                'url = "https://bot.example.com/chat"\nbody = { messages = "{messages}" }\nreply = "reply"'
            )
        self._slots = slots_in(settings.body, f"The body of {spec.name}", TEXTS + LISTS)
        self._slots |= slots_in(settings.url, f"The url of {spec.name}", ("session",))
        self._slots |= slots_in(settings.headers, f"A header of {spec.name}", ("session",))
        if not self._slots & {"prompt", "messages"}:
            raise InputError(f"The body of {spec.name} asks nothing. Put {{prompt}} or {{messages}} in it.")
        if settings.session and "session" not in self._slots:
            raise InputError(f"{spec.name} reads a session but never sends it. Put {{session}} in its body.")
        try:
            json.dumps(settings.body, allow_nan=False)
        except (TypeError, ValueError):
            raise InputError(f"The body of {spec.name} holds what JSON cannot. Put it in quotes.") from None
        self.keeps_sessions = ("session" in self._slots or settings.cookies) and self._slots.isdisjoint(LISTS)
        self._has_replied = False

    def prepare(self) -> None:
        self._credentials = Credentials.of(self.spec)
        self._url = checked_address(VARIABLE.sub(lambda found: self._variable(found[1]), self._settings.url))
        if "{" in self._url.split("/")[2]:
            raise InputError(f"The url of {self.spec.name} has {{session}} in its host. Move it to the path.")
        self._body([{"role": "user", "content": ""}], "")  # finds the variables that are not set

    async def open(self) -> None:
        self._endpoint = Endpoint([self._url], self._credentials, self.reporter)

    async def close(self) -> None:
        await self._endpoint.close()

    async def complete(self, request: Request) -> Reply:
        # A server that names no session is given a new name, as is one that is sent the whole history.
        session = request.session or Session("" if self._settings.session else str(uuid.uuid4()))
        try:
            return await self._exchange(request, session)
        except CallError as error:
            # The server may have taken the message in, and must not be sent it twice in one session.
            if request.session and error.retry and not (error.rate_limited or error.unreachable):
                error.retry, error.session_lost = False, True
            raise

    async def _exchange(self, request: Request, session: Session) -> Reply:
        headers = {
            name: self._credentials.headers[name].replace("{session}", str(session.id))
            for name, template in self._settings.headers.items()
            if "{session}" in template
        }
        if session.cookies:
            headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in session.cookies.items())
        url = self._url.replace("{session}", quote(str(session.id), safe=""))
        body = self._body(request.messages, session.id, continued=request.session is not None)
        response = await self._endpoint.post("", body, request.lane, url=url, headers=headers)
        if not 200 <= response.status < 300:
            return self._failed(Failure(response.status, response.body, response.headers), request)
        pieces = pieces_of(response.body, response.headers.get("content-type", ""))
        text, reasoning, outcome = separate_reasoning(self._text(pieces, response), "", Outcome.OK)
        reply = Reply(text, outcome, reasoning, raw=response.body)
        if self.keeps_sessions:
            reply = replace(reply, session=self._session_after(session, pieces, response))
        self._has_replied = True
        return reply

    def _body(self, messages: Sequence[Message], session: object, *, continued: bool = False) -> Any:
        request = Request(messages)
        untold = request.turns[-1:] if self._slots & set(LISTS) else request.turns
        if len(untold) > 1 and not self.keeps_sessions:
            self.reporter.notice(
                f"{self.spec.name} is sent no {{session}} and no {{messages}}, so earlier turns go into its "
                "{prompt} as text. If it keeps sessions by cookie, set `cookies = true`."
            )
        prompt = _as_text(untold)
        has_own_slot = "system" in self._slots
        if request.instructions and not (continued or has_own_slot or self._slots & set(LISTS)):
            prompt = f"{request.instructions}\n\n{prompt}"
        listed = request.turns if has_own_slot else list(messages)
        values = {"prompt": prompt, "system": request.instructions or "", "session": session}
        return filled(
            self._settings.body, values | {"messages": listed, "history": listed[:-1]}, self._variable
        )

    def _variable(self, name: str) -> str:
        return self._credentials.variable(name, self.spec.name)

    def _failed(self, failure: Failure, request: Request) -> Reply:
        if failure.outcome:
            return Reply("", failure.outcome, detail=failure.message, raw=failure.body)
        if request.session and failure.status in (404, 410):  # the session has expired
            raise CallError(failure.message, retry=True)
        raise failure.error(self.spec.name, if_unknown=f"Check `url` under {self._where}.")

    def _text(self, pieces: Sequence[Any], response: HttpResponse) -> str:
        path = self._settings.reply
        failed = [piece for piece in pieces if isinstance(piece, dict) and piece.get("error")]
        if failed:
            raise CallError(f"the chatbot reported an error: {str(failed[0]['error'])[:200]}", retry=True)
        if (
            not path
            and "html" in response.headers.get("content-type", "")
            and "<html" in response.body.lower()
        ):
            raise self._unreadable("reply", pieces)
        found = (value_at(piece, path) if path else piece for piece in pieces)
        texts = [str(text) for text in found if isinstance(text, str | int | float)]
        if not texts:
            raise self._unreadable("reply", pieces)
        return texts[-1] if self._settings.stream == "snapshots" else "".join(texts)

    def _session_after(self, session: Session, pieces: Sequence[Any], response: HttpResponse) -> Session:
        cookies, path = dict(session.cookies), self._settings.session
        for header in response.set_cookies:
            try:
                cookies |= {name: cookie.coded_value for name, cookie in SimpleCookie(header).items()}
            except CookieError:
                continue
        if "session" not in self._slots and not cookies:
            raise InputError(f"{self.spec.name} set no cookie, so it has no session. Correct {self._where}.")
        if not path:
            return Session(session.id, cookies)
        in_header = path.startswith(_HEADER)
        named = [response.headers.get(path[len(_HEADER) :].strip())] if in_header else []
        named += [value_at(piece, path) for piece in pieces if not in_header]
        ids = [each for each in (session.id, *named) if isinstance(each, str | int) and _is_name(each)]
        if not ids:
            raise self._unreadable("session", pieces)
        return Session(ids[-1], cookies)

    def _unreadable(self, setting: str, pieces: Sequence[Any]) -> CallError | MooredError:
        """Until one reply has been read, the fault is most likely in the settings."""
        path = getattr(self._settings, setting)
        cause = f"nothing at `{setting} = {json.dumps(path)}`" if path else "no plain text"
        if self._has_replied:
            return CallError(f"the response has {cause}", retry=True)
        paths = list(dict.fromkeys(path for piece in pieces for path in paths_to_text(piece)))[:12]
        found = (
            f"It has text at: {', '.join(paths)}" if paths else f"It begins {str([*pieces, ''][0])[:80]!r}"
        )
        return InputError(
            f"The response of {self.spec.name} has {cause}. {found}. Set `{setting}` under {self._where}."
        )


def _is_name(session: object) -> bool:
    return re.fullmatch(r"[ -~]+", str(session)) is not None


def _as_text(turns: Sequence[Message]) -> str:
    if len(turns) == 1:
        return turns[0]["content"]
    return "\n\n".join(f"{_SPEAKERS[turn['role']]}: {turn['content']}" for turn in turns)
