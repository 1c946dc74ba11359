"""``spatialkg solve``: decide constraint networks in GQR's format."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

import click

from spatialkg.cli import Status
from spatialkg.cli.tagging_options import encoding_option

if TYPE_CHECKING:
    from spatialkg.reason.csp import Problem

__all__ = ["command"]

_VERDICTS = {Status.SUCCESS: "consistent", Status.REFUTED: "inconsistent", Status.UNKNOWN: "undecided"}


@click.command("solve")
@click.argument("files", metavar="NETWORK.csp...", nargs=-1, required=True, type=click.File("rb", lazy=True))
@click.option(
    "--calculus",
    type=click.Choice(["rcc8", "rcc5", "spatialml", "allen"], case_sensitive=False),
    default="rcc8",
    show_default=True,
    help="The names of the relations.",
)
@click.option("--closure", is_flag=True, help="Print the algebraic closure, as a .csp file.")
@click.option("--scenario", is_flag=True, help="Print one solution, as a .csp file.")
@click.option("--relation", type=(int, int), metavar="I J", help="Print the exact relation of two regions.")
@click.option("--explain", is_flag=True, help="Print a minimal conflict, or how --relation follows.")
@click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
    default=60,
    show_default=True,
    metavar="SECONDS",
    help="Answer 'undecided' after this long.",
)
@encoding_option
def command(
    files: tuple[BinaryIO, ...],
    calculus: str,
    closure: bool,
    scenario: bool,
    relation: tuple[int, int] | None,
    explain: bool,
    time_limit: float,
    encoding: str | None,
) -> None:
    """Decide whether qualitative constraint networks are consistent.

    The status is 0 if all are, 1 if one is inconsistent, and otherwise 3 if one is undecided. When
    something else is asked for, that goes to standard output and the verdict to standard error.
    """
    from spatialkg.files.text import ENCODING, check_size, read_blocks
    from spatialkg.reason.calculus import CALCULI
    from spatialkg.reason.csp import CSP_BYTES, parse_csp
    from spatialkg.reason.deadline import UndecidedError

    if (products := closure + scenario + (relation is not None)) > 1:
        raise click.UsageError("give only one of --closure, --scenario and --relation")
    problems = []
    for file in files:
        with file as stream:
            check_size(stream, file.name, CSP_BYTES)
            blocks = read_blocks(stream, file.name, encoding or ENCODING)
            found = parse_csp(blocks, CALCULI[calculus], file.name, time_limit=time_limit)
        problems += [(f"{file.name} #{each.name or number}", each) for number, each in enumerate(found, 1)]
    if relation and not all(0 <= i < problem.network.size for i in relation for _, problem in problems):
        raise click.BadParameter("the network has no such region", param_hint="--relation")

    statuses = set()
    for title, problem in problems:
        network, prefix = problem.network, f"{title}: " if len(problems) > 1 else ""
        status = Status.UNKNOWN
        try:
            if closure and (matrix := network.closure()) is not None:
                sys.stdout.writelines(problem.format_matrix(matrix))
            status = Status.SUCCESS if network.is_consistent() else Status.REFUTED
            click.echo(prefix + _VERDICTS[status], err=bool(products))
            if status == Status.REFUTED:
                for index in network.conflict() or () if explain else ():
                    click.echo(_premise(problem, index, *network.table.edge(index)), err=bool(products))
            elif scenario:
                sys.stdout.writelines(problem.format_matrix(network.scenario().matrix(network.size)))
            elif relation:
                click.echo("\n".join(_relation(problem, *relation, explain)))
        except UndecidedError as error:
            if status == Status.UNKNOWN:
                click.echo(prefix + _VERDICTS[status], err=bool(products))
            click.echo(f"spatialkg: {prefix}{error}; raise it with --time-limit", err=True)
            status = status or Status.UNKNOWN
        statuses.add(status)
    sys.stdout.flush()
    raise click.exceptions.Exit(min(statuses - {Status.SUCCESS}, default=Status.SUCCESS))


def _statement(problem: "Problem", source: int, target: int, label: int) -> str:
    return f"{source} {problem.network.calculus.describe(label)} {target}"


def _premise(problem: "Problem", index: int, source: int, target: int, label: int) -> str:
    return f"  line {problem.lines[index]}: {_statement(problem, source, target, label)}"


def _relation(problem: "Problem", source: int, target: int, explain: bool) -> Iterator[str]:
    network = problem.network
    label = network.relation(source, target)
    yield f"{source} {target} {problem.format_label(label)}"
    derivation = network.explain(source, target, label) if explain else None
    if derivation is None:
        return
    for chain in derivation.chains:
        for number, step in enumerate(chain):
            so = f", so {_statement(problem, source, step.target, step.entailed)}" if number else ""
            yield _premise(problem, step.constraint, step.source, step.target, step.label) + so
    if derivation.by_cases:
        yield f"By cases, {_statement(problem, source, target, label)}, given that"
        yield from (_premise(problem, index, *network.table.edge(index)) for index in derivation.premises)
