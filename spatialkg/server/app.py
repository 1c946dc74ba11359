"""The workbench's routes: its page, its files, and ``/api/NAME`` for each method of ``Workbench``."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_origin

from anyio import to_thread
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route

from spatialkg.errors import InputError
from spatialkg.server import STATIC

if TYPE_CHECKING:
    from spatialkg.server.workbench import Workbench

__all__ = ["routes"]

# Fixed here because the system's own table may call a script plain text, which browsers will not run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LARGEST_OFFSET = 2**31


def routes(store: Path, options: Mapping[str, Any] | None = None) -> list[BaseRoute]:
    """The routes, to be put behind the endpoint's checks of Host and Origin. See ``Workbench``."""
    files = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*.*")}

    @cache
    def workbench() -> "Workbench":
        # Imported at first use, so that a server for SPARQL alone starts fast and stays small.
        from spatialkg.server.workbench import Workbench

        return Workbench(store, options)

    def answer(name: str, body: bytes) -> Response:
        from spatialkg.extract.formats.jsonl import dumps

        if name.startswith("_") or not (method := getattr(workbench(), name, None)):
            raise HTTPException(HTTPStatus.NOT_FOUND)
        value = method(**_arguments(method, body))
        return Response(dumps(value), media_type="application/json")

    async def api(request: Request) -> Response:
        # A form on another site cannot send this type, which backs up the check of Origin.
        if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
            raise HTTPException(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "send application/json")
        return await to_thread.run_sync(answer, request.path_params["name"], await request.body())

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
        Route("/api/{name}", api, methods=["POST"]),
    ]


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
