"""``SpatialGraph``: the questions that can be put to a store, and its copies in other forms."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from spatialkg.errors import InputError
from spatialkg.extract.annotation import Annotation, Document
from spatialkg.graph.editable import EditableGraph
from spatialkg.kg.claims.claimset import ClaimSet

if TYPE_CHECKING:
    import networkx
    import rdflib

    from spatialkg.check import Report, Verdict
    from spatialkg.check.whereabouts import Timeline
    from spatialkg.queries.events import EventTable, Filters
    from spatialkg.queries.results import Result

__all__ = ["SpatialGraph"]


class SpatialGraph(EditableGraph):
    """A closed RDF graph, kept in the folder ``path`` or, without one, in memory.

    Each change closes the graph again, and is committed whole or not at all. On disk, readers in any
    process keep answering meanwhile, and writers take turns: ``wait`` limits the seconds spent in line.
    The graph depends only on the documents that it holds, and not on how it came by them.

    IRIs hang under ``base``. A store remembers its base, the options of its builds, and its user's
    gazetteers, to which ``gazetteers`` and those of ``tagger`` are added.

    >>> graph = SpatialGraph()
    >>> _ = graph.add_text("The clinic is in Kisumu.", id="note")
    >>> bool(graph.query("ASK { ?x rdfs:label 'clinic'; geo:sfWithin/rdfs:label 'Kenya' }"))
    True
    """

    def query(
        self,
        text: str | None = None,
        /,
        *,
        name: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        allow_network: bool = False,
        entailment: str = "asked",
    ) -> "Result":
        """Answer a SPARQL query, or the named query ``name``. ``entailment`` is as for ``evaluate``.

        Raises:
            InputError: The query is malformed, or is given both as a text and by a name.

        >>> graph = SpatialGraph()
        >>> _ = graph.add_text("The clinic is in Kisumu.")
        >>> bool(graph.query("ASK { ?x rdfs:label 'clinic'; geo:sfWithin/rdfs:label 'Uganda' }"))
        False
        """
        from spatialkg.queries.evaluate import evaluate
        from spatialkg.queries.library import named_query

        if name is not None and text is None:
            text = named_query(name).bind(parameters or {}, self.snapshot.gazetteer)
        elif text is None or name is not None or parameters:
            raise InputError("give either the text of a query, or a name with its parameters")
        return evaluate(self.snapshot, text, allow_network=allow_network, entailment=entailment)

    def verify(self, claim: str) -> "Verdict":
        """Whether the spatial claims of a text are supported, refuted or unknown, with the evidence.

        >>> graph = SpatialGraph()
        >>> _ = graph.add_text("The clinic is in Kisumu.")
        >>> graph.verify("The clinic is in Uganda.").verdict.value
        'refuted'
        """
        from spatialkg.check import verify

        snapshot = self.snapshot
        return verify(claim, gazetteer=snapshot.gazetteer, records=snapshot, tagger=self._tagger)

    def where(self, name: str | None = None, *, at: str | None = None, merge: bool = False) -> "Timeline":
        """Where those of a name, or all entities, were. ``at`` is a date; ``merge`` joins namesakes.

        Raises:
            InputError: ``at`` is not one date.

        >>> graph = SpatialGraph()
        >>> _ = graph.add_text("Amina Otieno flew to Lima on 3 May 2021.")
        >>> [track.last_seen().place.label for track in graph.where("Otieno").tracks]
        ['Lima']
        """
        from spatialkg.check.whereabouts import where

        return where(self.snapshot, name, at=at, merge=merge)

    def events(self, *, incidents: bool = False, **filters: "Unpack[Filters]") -> "EventTable":
        """A row for each event and place; with ``incidents``, only the main one of each document.

        The filters are ``place``, ``start``, ``end``, ``who`` and ``what``: see
        ``spatialkg.queries.events.Filters``.

        >>> graph = SpatialGraph()
        >>> _ = graph.add_text("Amina Otieno flew to Lima on 3 May 2021.")
        >>> [(row["who"], row["place"]) for row in graph.events(place="Peru").rows]
        [('Amina Otieno', 'Lima')]
        """
        from spatialkg.queries.events import events

        table = events(self.snapshot, incidents=incidents, **filters)
        table.guard = lambda file: self.snapshot.project.guard(file)
        return table

    def conflicts(self, *, possible: bool = True) -> list["Report"]:
        """The conflicts among the claims, in plain words. ``possible=False`` omits those of namesakes."""
        from spatialkg.check import check

        return check(self.snapshot, possible=possible)

    def check(self, *items: str | Document | Annotation | ClaimSet, possible: bool = True) -> list["Report"]:
        """The conflicts that there would be with some texts or documents added. The graph stays as it is.

        >>> [report.kind for report in SpatialGraph().check("Lyon is in Germany.")]
        ['topology']
        """
        from spatialkg.check import check
        from spatialkg.kg.build.pipeline import trial

        bare = (
            Document(f"text {n}", item) if isinstance(item, str) else item for n, item in enumerate(items, 1)
        )
        tagged = (self.tagger.annotate(item) if isinstance(item, Document) else item for item in bare)
        return check(trial(tagged, on=self.snapshot), possible=possible)

    def export(self, file: str | Path, format: str | None = None, *, full_closure: bool = False) -> None:
        """Write the graph to a file, in the format that its extension names.

        Raises:
            InputError: The format is unknown, or the file is one of the store's own sources.
        """
        from spatialkg.kg.rdf.export import export

        export(self.snapshot, file, format, full_closure=full_closure)

    def to_rdflib(self, *, named_graphs: bool = False, full_closure: bool = False) -> "rdflib.Graph":
        """A copy as an ``rdflib.Graph`` or, with ``named_graphs``, an ``rdflib.Dataset``."""
        from spatialkg.kg.rdf.interop import to_rdflib

        return to_rdflib(self.snapshot, named_graphs=named_graphs, full_closure=full_closure)

    def to_networkx(self) -> "networkx.MultiDiGraph[str]":
        """A copy of the places and entities, with an edge for each relation and location fact."""
        from spatialkg.kg.rdf.interop import to_networkx

        return to_networkx(self.snapshot)

    def to_owlready2(self) -> Any:
        """A copy as an ``owlready2.Ontology``, vocabulary included. It needs the extra ``owl``."""
        from spatialkg.kg.rdf.interop import to_owlready2

        return to_owlready2(self.snapshot)

    def __repr__(self) -> str:
        return f"SpatialGraph({str(self.path)!r})" if self.path else "SpatialGraph()"
