"""The workbench's routes: its page, its files, and ``/api/NAME`` for each method of ``Workbench``."""

import inspect
import json
from collections.abc import Awaitable, Callable, Mapping
from functools import cache, partial
from http import HTTPStatus
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, get_origin

from anyio import move_on_after, to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from spatialkg.errors import InputError
from spatialkg.queries.endpoint.limits import Limits
from spatialkg.server import STATIC

if TYPE_CHECKING:
    from spatialkg.server.stoppable import StoppableCalls
    from spatialkg.server.workbench import Workbench

__all__ = ["routes"]

# Fixed here because the system's own table may call a script plain text, which browsers will not run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LARGEST_OFFSET = 2**31
_UNBOUNDED = frozenset({"tag", "verify", "timeline", "visitors", "spatialml"})
"""The requests that only read, and whose work is not bounded by a page of results."""
_AWAITED = frozenset({"remove"})
"""The requests that have no time limit: they write the whole store anew, and cannot be stopped."""


def routes(
    store: Path, options: Mapping[str, Any] | None = None, seconds: float = Limits().seconds
) -> list[BaseRoute]:
    """The routes, to be put behind the endpoint's checks of Host and Origin. See ``Workbench``.

    A request that is not answered within ``seconds`` is refused, and stopped if it could take long.
    """
    files = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*.*")}

    making = Lock()

    @cache
    def made() -> "Workbench":
        # Imported at first use, so that a server for SPARQL alone starts fast and stays small.
        from spatialkg.server.workbench import Workbench

        return Workbench(store, options)

    def workbench() -> "Workbench":
        with making:  # A page's first requests come at once, and must share one.
            return made()

    @cache
    def stoppable() -> "StoppableCalls":
        from spatialkg.server.stoppable import StoppableCalls

        return StoppableCalls()

    async def in_time(request: Request, media_type: str, work: Callable[[bytes], Awaitable[str]]) -> Response:
        # A form on another site cannot send these types, which backs up the check of Origin.
        if request.headers.get("content-type", "").partition(";")[0].strip() != media_type:
            raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"send {media_type}")
        name = request.path_params.get("name")
        with move_on_after(None if name in _AWAITED else seconds):
            return Response(await work(await request.body()), media_type="application/json")
        fate = "the work was stopped" if name in _UNBOUNDED else "a change to the store may yet be completed"
        raise HTTPException(
            HTTPStatus.SERVICE_UNAVAILABLE,
            f"there was no answer within the time limit of {seconds:g} s (serve --timeout); {fate}",
        )

    async def api(request: Request) -> Response:
        name = request.path_params["name"]

        async def answer(body: bytes) -> str:
            if name in _UNBOUNDED:
                return await stoppable().call(_answer_afresh, store.resolve(), options, name, body)
            return await _on_thread(lambda given: _answer(workbench(), name, given), body)

        return await in_time(request, "application/json", answer)

    async def upload(request: Request) -> Response:
        def keep(content: bytes) -> str:
            return json.dumps(workbench().upload(request.query_params.get("name", ""), content))

        return await in_time(request, "application/octet-stream", partial(_on_thread, keep))

    async def home(request: Request) -> Response:
        return FileResponse(STATIC / "index.html", media_type="text/html")

    async def static(request: Request) -> Response:
        path = files.get(request.path_params["path"])
        if path is None or path.suffix not in _MEDIA_TYPES:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])

    return [
        Route("/", home),
        Route("/static/{path:path}", static),
        Route("/api/upload", upload, methods=["POST"]),
        Route("/api/{name}", api, methods=["POST"]),
    ]


async def _on_thread(work: Callable[[bytes], str], body: bytes) -> str:
    return await to_thread.run_sync(work, body, abandon_on_cancel=True)


def _answer(workbench: "Workbench", name: str, body: bytes) -> str:
    from spatialkg.extract.formats.jsonl import dumps

    if name.startswith("_") or not (method := getattr(workbench, name, None)):
        raise HTTPException(HTTPStatus.NOT_FOUND)
    return dumps(method(**_arguments(method, body)))


def _answer_afresh(store: Path, options: Mapping[str, Any] | None, name: str, body: bytes) -> str:
    """For a request that needs nothing of what the server remembers."""
    from spatialkg.server.workbench import Workbench

    return _answer(Workbench(store, options), name, body)


def _arguments(method: Callable[..., Any], body: bytes) -> Mapping[str, Any]:
    """A JSON object, checked against a method's signature."""
    signature = inspect.signature(method)
    try:
        arguments = signature.bind(**json.loads(body)).arguments
        for name, value in arguments.items():
            kind = signature.parameters[name].annotation
            if type(value) is not (get_origin(kind) or kind):
                raise TypeError(f"{name} must be of type {kind.__name__}")
            if kind is int and not 0 <= value < _LARGEST_OFFSET:
                raise ValueError(f"{name} is out of range")
            if kind is str:
                value.encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the request cannot be read: {error}") from error
    return arguments
