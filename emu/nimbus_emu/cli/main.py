"""The command group, and the one place where errors become exit codes."""

import gc
import io
import os
import signal
import sys
from functools import partial
from typing import Any

import click

from nimbus_emu.cli import (
    device_commands,
    explore_commands,
    flash_commands,
    headroom_commands,
    heap_commands,
    mutate_commands,
    record_commands,
    replay_commands,
    scenario_commands,
    setup_commands,
    sweep_commands,
    triage_commands,
)
from nimbus_emu.errors import NimbusError
from nimbus_emu.reports.plain_text import printable
from nimbus_emu.stopping import unwind


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for number in (signal.SIGINT, signal.SIGTERM):
            ctx.call_on_close(partial(signal.signal, number, signal.signal(number, unwind)))
        # By default the collector walks every loaded class again and again, for a tenth of a run.
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(50_000)
        # numpy's threads would spin after every fork, and its vectors here are short.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except NimbusError as error:
            click.echo(f"error: {printable(str(error))}", err=True)
            ctx.exit(error.exit_code)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="nimbus-emu")
def main() -> None:
    """Test Nimbus firmware without hardware.

    Exit codes: 0 passed, 1 a check failed, 2 bad input or usage, 3 the target could not start.
    """


for module in (
    scenario_commands,
    device_commands,
    explore_commands,
    flash_commands,
    headroom_commands,
    heap_commands,
    mutate_commands,
    record_commands,
    replay_commands,
    setup_commands,
    sweep_commands,
    triage_commands,
):
    for command in module.COMMANDS:
        main.add_command(command)
