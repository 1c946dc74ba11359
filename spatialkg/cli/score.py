"""``spatialkg score``: compare two annotations."""

import json

import click

__all__ = ["command"]


@click.command("score")
@click.argument("gold")
@click.argument("predicted")
@click.option("--format", type=click.Choice(["table", "json"]), default="table", help="The output's format.")
def command(gold: str, predicted: str, format: str) -> None:
    """Compare two annotations of the same texts.

    GOLD and PREDICTED are files or folders of JSON Lines or SpatialML, or - for standard input. They may
    be two people's work: F1 and kappa then measure agreement.
    """
    from spatialkg.errors import InputError
    from spatialkg.extract.comparison import compare, pair_up, read_annotations

    first, second = read_annotations(gold), read_annotations(predicted)
    report = compare(pair_up(first, second))
    if not report.scores:
        raise InputError("it has no places, links or locations to score against", gold)
    if len(second) > len(first):
        click.echo(
            f"spatialkg: {len(second) - len(first)} documents are not in {gold}, and are left out", err=True
        )
    if format == "json":
        columns = ("precision", "recall", "f1", "correct", "predicted", "gold")
        scores = {
            name: {key: getattr(score, key) for key in columns} for name, score in report.scores.items()
        }
        click.echo(json.dumps({"documents": report.documents, **scores, **report.agreement}))
        return
    click.echo(f"{'':<24}{'precision':>10}{'recall':>10}{'F1':>10}{'predicted':>10}{'gold':>10}")
    for name, score in report.scores.items():
        ratios = "".join(f"{value:>10.3f}" for value in (score.precision, score.recall, score.f1))
        click.echo(f"{name:<24}{ratios}{score.predicted:>10}{score.gold:>10}")
    for name, value in report.agreement.items():
        click.echo(f"{name:<24}{value:>10.3f}")
    click.echo(f"{'documents':<24}{report.documents:>10}")
