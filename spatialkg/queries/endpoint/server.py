"""The web application, and the server that runs it on loopback."""

import socket
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute

from spatialkg.errors import InputError, SpatialKGError
from spatialkg.kg.store import open_store
from spatialkg.queries.endpoint.guards import Guard, origin_of
from spatialkg.queries.endpoint.limits import Limits
from spatialkg.queries.endpoint.pool import Pool
from spatialkg.queries.endpoint.protocol import respond, sparql_routes
from spatialkg.queries.endpoint.worker import Reply

__all__ = ["Limits", "create_app", "serve"]

_LIMITS = Limits()
_URL_BYTES = 1 << 20


def create_app(
    store: Path, *, limits: Limits = _LIMITS, routes: Sequence[BaseRoute] = (), origins: Sequence[str] = ()
) -> Starlette:
    """The ASGI application: the endpoint, then ``routes``, all behind the same checks and limits.

    A route may raise any of spatialkg's errors, which is sent as plain text with a fitting status.
    Web pages at the sites of the URLs ``origins`` may use the endpoint, though not ``routes``.
    """
    pool = Pool(store.resolve(), limits)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        pool.start()
        try:
            yield
        finally:
            pool.close()

    async def explain(request: Request, error: Exception) -> Response:
        return respond(Reply.of_error(error))

    app = Starlette(
        routes=[*sparql_routes(pool), *routes],
        middleware=[Middleware(Guard, limits.request_bytes, set(map(origin_of, origins)))],
        exception_handlers={SpatialKGError: explain},
        lifespan=lifespan,
    )
    app.state.pool = pool
    return app


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """End the running queries first, since uvicorn waits for their requests."""
        assert isinstance(self.config.app, Starlette)
        self.config.app.state.pool.close()
        await super().shutdown(sockets)


def serve(
    store: Path,
    *,
    port: int,
    limits: Limits = _LIMITS,
    routes: Sequence[BaseRoute] = (),
    origins: Sequence[str] = (),
    listening: Callable[[str], None] = print,
) -> None:
    """Serve a store on 127.0.0.1 until interrupted. ``listening`` is told the address; port 0 is any."""
    app = create_app(store, limits=limits, routes=routes, origins=origins)
    open_store(store).close()
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=512)
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port} ({error.strerror}); choose another with --port"
        ) from error
    # Connections inherit this. Without it, a small answer waits 40 ms behind its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_level="warning",
        http="h11",
        ws="none",
        proxy_headers=False,
        server_header=False,
        h11_max_incomplete_event_size=_URL_BYTES,
        timeout_graceful_shutdown=2,
    )
    with listener, suppress(KeyboardInterrupt):
        listening(f"http://127.0.0.1:{listener.getsockname()[1]}")
        _Server(config).run([listener])
