"""``spatialkg gazetteer``: look names up, and download or import more places."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from spatialkg.cli import Status
from spatialkg.cli.gazetteer_options import gazetteer_option
from spatialkg.cli.tagging_options import encoding_option, name_column_option

if TYPE_CHECKING:
    from spatialkg.gazetteer import Entry, Gazetteer
    from spatialkg.gazetteer.writer import Record

__all__ = ["command"]

_FIELDS = (
    *(
        "gazref",
        "geonameid",
        "iri",
        "name",
        "kind",
        "type",
        "lat",
        "lon",
        "radius_km",
        "population",
        "prominence",
    ),
    *("continent", "country", "state", "county", "contested"),
)


@click.group("gazetteer")
def command() -> None:
    """Look up place names, and download or import GeoNames dumps or your own places."""


@command.command("lookup")
@click.argument("name")
@click.option("--limit", type=click.IntRange(min=0), default=10, show_default=True, help="0 lists them all.")
@click.option(
    "--format", type=click.Choice(["table", "json"]), default="table", help="json: a line for each."
)
@gazetteer_option
def lookup(name: str, limit: int, format: str, gazetteers: tuple[Path, ...]) -> None:
    """List the places called NAME, the best known first. NAME may also be a gazref or an IRI.

    The exit status is 3 if there is none.
    """
    from spatialkg.gazetteer import Gazetteer

    gazetteer = Gazetteer(gazetteers)
    entries = _entries(gazetteer, name)
    shown = entries[: limit or None]
    width = max(len(entry.gazref) for entry in shown)
    for entry in shown:
        if format == "json":
            record = {field: getattr(entry, field) for field in _FIELDS} | {
                "kind": entry.kind.label,
                "radius_km": round(entry.radius_km, 1),
            }
            record["ancestors"] = [each.gazref for each in gazetteer.ancestors(entry)]
            click.echo(json.dumps(record, ensure_ascii=False))
        else:
            point = "{:8.3f} {:8.3f}".format(*entry.point) if entry.point else ""
            click.echo(
                f"{entry.gazref:<{width}}  {entry.kind.label:<14}{point:<17}  {_described(gazetteer, entry)}"
            )
    if len(shown) < len(entries):
        click.echo(f"spatialkg: {len(entries) - len(shown)} more; --limit 0 lists them all", err=True)


@command.command("relate")
@click.argument("first")
@click.argument("second")
@gazetteer_option
def relate(first: str, second: str, gazetteers: tuple[Path, ...]) -> None:
    """Print the RCC8 relations that may hold of FIRST to SECOND, each a gazref or the best-known so named."""
    from spatialkg.gazetteer import Gazetteer
    from spatialkg.reason.calculus import RCC8

    gazetteer = Gazetteer(gazetteers)
    a, b = (_entries(gazetteer, name)[0] for name in (first, second))
    relation = " ".join(RCC8.names(gazetteer.label(a, b)))
    click.echo(f"{_described(gazetteer, a)} ({relation}) {_described(gazetteer, b)}")


@command.command("import")
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The gazetteer file to write, or to replace.",
)
@encoding_option
@name_column_option
def import_(files: tuple[Path, ...], output: Path, encoding: str | None, name_column: str | None) -> None:
    """Compile GeoNames dumps (.txt or .zip) and CSV, TSV or GeoJSON tables into a file for --gazetteer.

    A table needs a name column, and may have id, lat, lon, aliases, kind, country, state, county,
    population and geonameid.
    """
    from spatialkg.files.text import ENCODING
    from spatialkg.gazetteer.importers import import_layer

    _report(
        import_layer(
            files, output, encoding=encoding or ENCODING, name_column=name_column, progress=_counted
        ),
        output,
    )


@command.command("download")
@click.argument("countries", nargs=-1, required=True, metavar="COUNTRY...")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The gazetteer file to write, or to replace.  [default: geonames-KE-UG.gaz, for Kenya and Uganda]",
)
@click.option(
    "--from",
    "server",
    default="https://download.geonames.org/export/dump/",
    show_default=True,
    envvar="SPATIALKG_GEONAMES_URL",
    metavar="URL",
    help="The folder of dumps, such as a mirror's.",
)
def download(countries: tuple[str, ...], output: Path | None, server: str) -> None:
    """Fetch GeoNames' dump of each COUNTRY (a name or ISO code, or "all"), and import them for --gazetteer.

    An interrupted download resumes when the command is run again.
    """
    from tqdm import tqdm

    from spatialkg.gazetteer.importers.download import download_layer, dump_names

    dumps = dump_names(countries)
    output = output or Path(f"geonames-{'-'.join(dumps[:20])}.gaz")
    click.echo(f"spatialkg: fetching {', '.join(dumps)} from {server}", err=True)
    with tqdm(unit="B", unit_scale=True, disable=None, leave=False) as bar:

        def transfer(name: str, done: int, total: int | None) -> None:
            bar.desc, bar.total = name, total
            bar.update(done - bar.n)

        count = download_layer(dumps, output, server, transfer=transfer, progress=_counted)
    _report(count, output)


@command.command("info")
@gazetteer_option
def info(gazetteers: tuple[Path, ...]) -> None:
    """List the gazetteer's layers, and the sources and licences of the shipped ones."""
    from spatialkg.gazetteer import Gazetteer

    sizes = Gazetteer(gazetteers).sizes()
    for path, count in sizes.items():
        click.echo(f"{count:>12,} places  {path}")
    click.echo("\n" + next(iter(sizes)).with_name("NOTICE").read_text(encoding="utf-8"), nl=False)


def _counted(records: Iterator["Record"]) -> Iterable["Record"]:
    from tqdm import tqdm

    yield from tqdm(records, unit=" places", unit_scale=True, disable=None, delay=1)


def _report(count: int, output: Path) -> None:
    click.echo(f"spatialkg: {count:,} places written; use them with --gazetteer {output}", err=True)


def _entries(gazetteer: "Gazetteer", name: str) -> list["Entry"]:
    keyed = gazetteer.entry(name) or gazetteer.entry_of_iri(name)
    entries = [keyed] if keyed else [match.entry for match in gazetteer.lookup(name)]
    if not entries:
        click.echo(f"spatialkg: the gazetteer has no place called {name!r}", err=True)
        click.get_current_context().exit(Status.UNKNOWN)
    return entries


def _described(gazetteer: "Gazetteer", entry: "Entry") -> str:
    names = ", ".join(each.name for each in (entry, *gazetteer.ancestors(entry)))
    return f"{names} (contested)" if entry.contested else names
