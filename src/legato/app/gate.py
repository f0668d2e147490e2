"""What every request passes before any of its body is read: its host, its origin, its size and its token."""

from urllib.parse import urlsplit

from sqlalchemy.exc import SQLAlchemyError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from legato.app.access import COOKIE, Access, Caller
from legato.app.limits import OTHER_BODY_BYTES, UPLOAD_BYTES
from legato.app.problems import problem
from legato.app.store import Store

PRIVATE = ("/v1/", "/app/")
"""The rest is the page's own files, the health check, the OpenAPI description and signing in."""

HEADERS = {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY", "Referrer-Policy": "same-origin"}
PRIVATE_HEADERS = {"Cache-Control": "no-store"}
PUBLIC_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'",
}


class Gate:
    def __init__(self, app: ASGIApp, access: Access, store: Store) -> None:
        self.app, self.access, self.store = app, access, store

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if _came_over_https(Headers(scope=scope)):
            scope["scheme"] = "https"
        request, is_private = Request(scope), scope["path"].startswith(PRIVATE)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS | (PRIVATE_HEADERS if is_private else PUBLIC_HEADERS))
            await send(message)

        answer: ASGIApp
        try:
            self._check_site(request, is_private)
            if is_private:
                request.state.caller = await self._caller(request)
            answer = RequestBodyLimitMiddleware(self.app, _size_limit(request, is_private))
        except (HTTPException, SQLAlchemyError) as error:
            answer = problem(error)
        await answer(scope, receive, send_with_headers)

    def _check_site(self, request: Request, is_private: bool) -> None:
        host = request.headers.get("host", "").lower()
        if not self.access.knows_host(_host_name(host)):
            raise HTTPException(400, "The server does not answer to this host name. Its owner can add one with --name.")
        origin = request.headers.get("origin")
        # A picture or a script on another site sends no Origin, but the browser still says where it came from.
        is_embedded = is_private and request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_embedded or (origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")):
            raise HTTPException(403, "Pages on other sites may not use this server.")

    async def _caller(self, request: Request) -> Caller:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        token = bearer.strip() if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        if caller := await run_in_threadpool(self.access.caller_with, token, self.store):
            return caller
        raise HTTPException(401, "This server needs a valid token.", {"WWW-Authenticate": "Bearer"})


def _came_over_https(headers: Headers) -> bool:
    """By the word of a proxy or of the browser. Uvicorn believes only a proxy on loopback, but anyone may be believed
    here: a false claim only keeps the claimant's own cookie from plain HTTP."""
    forwarded = headers.get("forwarded", "").lower().replace('"', "")
    schemes = (headers.get(name, "").lower() for name in ("x-forwarded-proto", "origin"))
    return "proto=https" in forwarded or any(scheme.startswith("https") for scheme in schemes)


def _host_name(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _size_limit(request: Request, is_private: bool) -> int:
    """Starlette enforces it as the body comes, but would refuse a stated length in plain text."""
    is_upload = is_private and request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    limit = UPLOAD_BYTES if is_upload else OTHER_BODY_BYTES
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, f"This is larger than the limit of {limit // 1_000_000} MB.")
    return limit
