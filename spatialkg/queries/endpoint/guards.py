"""The checks that every request passes, whatever its route."""

import re
from collections.abc import Collection
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spatialkg.errors import InputError

__all__ = ["NOTICE_HEADER", "Guard", "origin_of"]

NOTICE_HEADER = "X-SpatialKG-Notice"

_ORIGIN = re.compile(r"(https?)://([a-z0-9._-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?(?:[/?#].*)?")
_QUERY_PATH = re.compile(r"/sparql|/queries(/[\w-]+)?")

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def origin_of(url: str) -> str:
    """The origin of a page, as a browser sends it.

    >>> origin_of("https://Example.org:443/yasgui/")
    'https://example.org'
    """
    if not (match := _ORIGIN.fullmatch(url.strip().lower())):
        raise InputError(f"{url!r} is not the address of one site, such as https://example.org")
    scheme, host, port = match.groups()
    is_usual = port in (None, {"http": "80", "https": "443"}[scheme])
    return f"{scheme}://{host}" if is_usual else f"{scheme}://{host}:{port}"


class Guard:
    """ASGI middleware that admits only this machine's programs and the server's own pages.

    Listening on loopback is not enough: any web page can make the user's browser send requests there,
    and can read the answers if it points a name of its own at 127.0.0.1. Pages from ``origins`` may
    ask queries, and nothing else.
    """

    def __init__(self, app: ASGIApp, request_bytes: int, origins: Collection[str] = ()) -> None:
        self._app = app
        self._origins = origins
        self._shared_app = CORSMiddleware(
            app, origins, ("GET", "POST"), allow_headers=("*",), expose_headers=(NOTICE_HEADER,)
        )
        self._request_bytes = request_bytes
        self._too_large = HTTPException(
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"a request may have at most {request_bytes:,} bytes"
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        received = 0
        invited = Headers(scope=scope).get("origin") in self._origins and _QUERY_PATH.fullmatch(scope["path"])

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._request_bytes:
                raise HTTPException(self._too_large.status_code, self._too_large.detail)
            return message

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if invited:  # Chrome asks before a public page may reach loopback.
                    headers["Access-Control-Allow-Private-Network"] = "true"
            await send(message)

        if refusal := self._refusal(scope, bool(invited)):
            await PlainTextResponse(refusal.detail + "\n", refusal.status_code)(scope, receive, secured)
        else:
            await (self._shared_app if invited else self._app)(scope, limited, secured)

    def _refusal(self, scope: Scope, invited: bool) -> HTTPException | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return HTTPException(HTTPStatus.FORBIDDEN, "this server answers only to 127.0.0.1 and localhost")
        # A GET from another site's page has no Origin, but browsers say where it comes from.
        foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        link_to_home = (scope.get("method"), scope["path"], headers.get("sec-fetch-dest")) == (
            "GET",
            "/",
            "document",
        )
        other_origin = any(o.lower() != f"http://{host.lower()}" for o in headers.getlist("origin"))
        if ((foreign and not link_to_home) or other_origin) and not invited:
            return HTTPException(
                HTTPStatus.FORBIDDEN,
                "requests from other sites' pages are refused; see 'serve --allow-origin'",
            )
        if int(headers.get("content-length", 0)) > self._request_bytes:
            return self._too_large
        return None
