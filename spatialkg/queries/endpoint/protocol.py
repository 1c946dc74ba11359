"""The query operation of the SPARQL 1.1 Protocol, and the named queries over HTTP."""

import io
from dataclasses import asdict
from http import HTTPStatus
from urllib.parse import parse_qsl

from anyio import to_thread
from starlette.datastructures import MultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from spatialkg.errors import InputError
from spatialkg.queries.endpoint.description import describe
from spatialkg.queries.endpoint.guards import NOTICE_HEADER
from spatialkg.queries.endpoint.negotiation import GRAPH_TYPES, negotiate
from spatialkg.queries.endpoint.pool import Pool
from spatialkg.queries.endpoint.worker import Job, Reply
from spatialkg.queries.evaluate import Dataset, EntailmentMode
from spatialkg.queries.formats import write
from spatialkg.queries.library import library, named_query
from spatialkg.queries.sparql.parser import UPDATE_REFUSED

__all__ = ["respond", "sparql_routes"]

_MAX_FIELDS = 20_000


def respond(reply: Reply) -> Response:
    """A reply as an HTTP response."""
    notice = "; ".join(reply.notices).encode("unicode_escape").decode()  # A notice can quote the query.
    headers = {"Vary": "Accept"} | ({NOTICE_HEADER: notice} if notice else {})
    return Response(reply.body, reply.status, headers, reply.media_type)


def sparql_routes(pool: Pool) -> list[Route]:
    """The routes /sparql, /queries and /queries/NAME."""

    async def answer(request: Request, text: str, fields: MultiDict) -> Response:
        default, named = (tuple(fields.getlist(f"{kind}-graph-uri")) for kind in ("default", "named"))
        job = Job(
            text,
            ",".join(request.headers.getlist("accept")),
            Dataset(default, named) if default or named else None,
            fields.get("entailment", EntailmentMode.ASKED),
        )
        return respond(await pool.answer(job, request.is_disconnected))

    async def sparql(request: Request) -> Response:
        fields = await _fields(request)
        if "update" in fields:
            raise HTTPException(HTTPStatus.FORBIDDEN, UPDATE_REFUSED)
        if not fields and request.method != "POST":
            return await to_thread.run_sync(_description, request)
        if len(fields.getlist("query")) != 1:
            raise InputError("a request must have exactly one 'query'")
        return await answer(request, fields["query"], fields)

    async def named(request: Request) -> Response:
        if request.path_params["name"] not in library():
            raise HTTPException(HTTPStatus.NOT_FOUND, "there is no such query; /queries lists them")
        text = named_query(request.path_params["name"]).bind(await _fields(request))
        return await answer(request, text, MultiDict())

    async def listing(request: Request) -> Response:
        return JSONResponse([asdict(query) for query in library().values()])

    return [
        Route("/sparql", sparql, methods=["GET", "POST"]),
        Route("/queries", listing),
        Route("/queries/{name}", named),
    ]


async def _fields(request: Request) -> MultiDict:
    """The parameters of a request, from its URL and its body."""
    try:
        fields = _form(request.scope["query_string"])
        if request.method == "POST":
            match request.headers.get("content-type", "").partition(";")[0].strip().lower():
                case "application/x-www-form-urlencoded":
                    fields += _form(await request.body())
                case "application/sparql-query":
                    fields.append(("query", (await request.body()).decode("utf-8-sig")))
                case "application/sparql-update":
                    fields.append(("update", ""))
                case _:
                    raise HTTPException(
                        HTTPStatus.UNSUPPORTED_MEDIA_TYPE,
                        "send application/sparql-query or application/x-www-form-urlencoded",
                    )
    except ValueError as error:
        raise InputError(f"the request cannot be read: {error}") from error
    return MultiDict(fields)


def _form(encoded: bytes) -> list[tuple[str, str]]:
    fields = parse_qsl(encoded.decode(), errors="strict", max_num_fields=_MAX_FIELDS)
    return [(name, value.removeprefix("\ufeff")) for name, value in fields]


def _description(request: Request) -> Response:
    media_type = negotiate(request.headers.get("accept", ""), GRAPH_TYPES) or "text/turtle"
    body = io.BytesIO()
    write(describe(str(request.url.replace(query=""))), body, GRAPH_TYPES[media_type])
    return respond(Reply(HTTPStatus.OK, body.getvalue(), media_type))
