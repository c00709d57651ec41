"""The `tablecoach` command. Each subcommand imports its heavy parts only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import metadata
from typing import Annotated

import typer

from app.cli import devices, evaluate, predict, product, records, report, serve, simulate, sync
from app.cli.common import DataOption, require_display
from config.errors import UserError, in_words

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
cli.command()(simulate.simulate)
cli.command()(records.export)
cli.command("import")(records.import_)
cli.command()(report.report)
cli.command()(records.backup)
cli.command()(records.restore)
cli.command()(records.reset_pin)
cli.command()(predict.predict)
cli.command()(evaluate.evaluate)
cli.add_typer(product.cli, name="product")
cli.command()(devices.detect)
cli.command()(devices.doctor)
cli.command()(serve.serve)
cli.command()(sync.sync)
cli.command()(sync.panel)


@cli.callback(invoke_without_command=True)
def table(
    context: typer.Context,
    data: DataOption = None,
    fullscreen: Annotated[
        bool | None,
        typer.Option("--fullscreen/--window", help="By default, fullscreen only on a screen of the table's size."),
    ] = None,
    keep_running: Annotated[bool, typer.Option("--keep-running", help="Start the table again if it crashes.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Teach people to assemble a product. With no command, open the table."""
    if version:
        print(metadata.version("tablecoach"))
        return
    if context.invoked_subcommand:
        if data:
            raise UserError(f"Put --data after the command: tablecoach {context.invoked_subcommand} --data {data}")
        return
    require_display()
    if keep_running:
        from app import autostart

        raise typer.Exit(autostart.keep_running(data, fullscreen))
    from app.ui.launch import open_table

    open_table(data, fullscreen=fullscreen)


@cli.command()
def autostart(
    off: Annotated[bool, typer.Option("--off", help="Stop doing so.")] = False, data: DataOption = None
) -> None:
    """Open the table whenever this user logs in, and again after a crash."""
    from app.autostart import set_autostart

    place = set_autostart(data, on=not off)
    print(f"The table {'no longer' if off else 'now'} opens at log-in ({place}).", file=sys.stderr)


def main() -> None:
    atexit.register(gc.freeze)  # Collecting the libraries' objects at the end takes a sixth of a short command's time.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(cli(standalone_mode=False))
    except typer.TyperException as error:
        message, status = f"{error.format_message().rstrip('.')}. See --help.", 2
    except BrokenPipeError:
        os._exit(1)
    except (UserError, OSError) as error:
        message, status = in_words(error), 1
    print("tablecoach:", *message.split(), file=sys.stderr)
    sys.exit(status)
