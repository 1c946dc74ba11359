"""The ``spatialkg`` command. Each module here that defines ``command`` is one subcommand."""

import atexit
import gc
import os
import pkgutil
import sys
import traceback
from enum import IntEnum
from importlib import import_module

import click

from spatialkg.errors import SpatialKGError
from spatialkg.reason.deadline import UndecidedError
from spatialkg.version import __version__

__all__ = ["Status", "group", "main"]


class Status(IntEnum):
    """Exit statuses."""

    SUCCESS = 0
    REFUTED = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    CRASHED = 70
    INTERRUPTED = 130
    OUTPUT_CLOSED = 141


class _Commands(click.Group):
    """Imports a subcommand only when it is asked for, and turns errors into exit statuses."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if self.get_command(ctx, name))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in {module.name for module in pkgutil.iter_modules(__path__)}:
            return None
        return getattr(import_module(f"{__name__}.{cmd_name}"), "command", None)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # The reader has what it wanted, as in `| head`; keep the exit-time flush quiet too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(Status.OUTPUT_CLOSED)
        except (SpatialKGError, OSError) as error:
            click.echo(f"spatialkg: {error}", err=True)
            ctx.exit(Status.UNKNOWN if isinstance(error, UndecidedError) else Status.BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("spatialkg: interrupted", err=True)
            ctx.exit(Status.INTERRUPTED)
        except click.ClickException as error:
            error.show()
            ctx.exit(Status.BAD_INPUT)
        except click.Abort:
            ctx.exit(Status.INTERRUPTED)
        except (click.exceptions.Exit, SystemExit):
            raise
        except BaseException:  # A panic in a Rust library is no Exception.
            traceback.print_exc()
            click.echo("spatialkg: this is a fault in spatialkg, and no verdict on the input", err=True)
            ctx.exit(Status.CRASHED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="spatialkg", message="%(prog)s %(version)s")
def group() -> None:
    """Turn text into a graph of places and whereabouts, query it, and check spatial claims."""


def main() -> None:
    """Run the command line."""
    # JSON input can hold half a surrogate pair. It is printed as its escape, which is JSON's too.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Collections during imports and at exit would cost a short command a quarter of its time.
    gc.set_threshold(100_000)
    # Our matrices are small, and threads that wait for them spin on the cores that tagging needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)
    group(prog_name="spatialkg")
