"""``spatialkg export``."""

import sys
from pathlib import Path

import click

from spatialkg.cli.store_options import store_option

__all__ = ["command"]


@click.command("export")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@store_option
@click.option(
    "--format",
    metavar="NAME",
    help="turtle, ntriples, nquads, trig, jsonld, rdfxml, or a format of 'tag' [by the extension].",
)
@click.option("--full-closure", is_flag=True, help="Add entailed disjointness and 'not there' facts.")
@click.option("--corrected", is_flag=True, help="Write only the annotations that users have corrected.")
def command(file: str, store: Path, format: str | None, full_closure: bool, corrected: bool) -> None:
    """Write the graph to FILE, in the format that its extension names.

    RDF: .ttl, .nt, .jsonld and .rdf hold the union of the graphs, and .nq and .trig keep them apart.
    The documents' annotations: .jsonl, .spatialml, .geojson, .kml, .gml and .tei.
    With - as FILE, the output goes to standard output, by default as Turtle.
    """
    from spatialkg.kg.rdf.export import export, write
    from spatialkg.kg.store import open_store

    with open_store(store) as snapshot:
        if file == "-":
            write(
                snapshot,
                sys.stdout.buffer,
                format or "turtle",
                full_closure=full_closure,
                corrected_only=corrected,
            )
        else:
            export(snapshot, file, format, full_closure=full_closure, corrected_only=corrected)
