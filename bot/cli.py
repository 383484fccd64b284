"""The command line. Each command imports only what it needs, so that `roll` starts at once."""

import asyncio
import json
import os
import sys
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from bot import entropy
from bot.rules import dice as notation
from bot.rules.refusal import Refusal

if TYPE_CHECKING:
    from bot.app import Hexmarshal

_FILE_PATH = click.Path(dir_okay=False, path_type=Path)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_db_option = click.option("--db", type=_FILE_PATH, help="Keep the fight in this database, for a later run to carry on.")
# These settings let dice begin with a minus without being taken for an option.
_DICE_SETTINGS = {"ignore_unknown_options": True}
_TOKEN_STEPS = """\
To put the bot on Discord:
  1. At https://discord.com/developers/applications choose New Application, then Bot, then Reset Token.
  2. Copy .env.example to .env, and paste the token after DISCORD_TOKEN=.
  3. Run `.venv/bin/hexmarshal invite`, and open the link that it prints.
  4. Run scripts/run again."""


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="hexmarshal")
def cli() -> None:
    """A Discord bot that referees tabletop fights."""


@cli.command()
@click.option("--or-practice", is_flag=True, help="With no token, open the practice table instead.")
@click.pass_context
def run(context: click.Context, or_practice: bool) -> None:
    """Connect to Discord with DISCORD_TOKEN, from the environment or .env."""
    from bot import hosting
    from bot.settings import read_settings

    settings = read_settings()
    if or_practice and not settings.token.get_secret_value():
        click.echo(f"There is no DISCORD_TOKEN, so this is the practice table.\n\n{_TOKEN_STEPS}\n")
        context.invoke(practice)
        return
    hosting.start_logging(settings)
    try:
        asyncio.run(hosting.run(settings))
    except hosting.Unreachable as error:
        raise click.ClickException(str(error)) from None


@contextmanager
def _offline_bot(
    db: Path | None, *, double_tap_guard: bool
) -> Iterator[tuple[Callable[[], "Hexmarshal"], Path | None]]:
    """Yield a function that makes a bot for the simulated Discord, and the file that keeps the simulated channels.

    Without `db`, the bot has a temporary database and there is no such file. A script wants no `double_tap_guard`,
    since no time passes between its lines.
    """
    if find_spec("simcord") is None:
        raise Refusal('This needs the practice extra. In the project\'s folder, run: pip install ".[practice]"')
    from bot import hosting
    from bot.app import Hexmarshal
    from bot.settings import Settings

    with TemporaryDirectory(prefix="hexmarshal-") as folder:
        # The host's own settings, and above all its database, have no part in this.
        settings = Settings.model_construct(
            db=db or Path(folder, "practice.db"), rate_limits=False, double_tap_guard=double_tap_guard
        )
        hosting.start_logging(settings, "error")
        channel_file = None
        if db:
            channel_file = db.with_name(f"{db.name}.channel")
            if not db.exists() and channel_file.is_file():  # It is left over from a database that has been deleted.
                channel_file.unlink()
        yield (lambda: Hexmarshal(settings)), channel_file


def _can_open_browser() -> bool:
    """Return whether there is a desktop. On Linux without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ


@cli.command()
@click.option("--scenario", default="bridge", show_default=True, help="The built-in scenario to set up.")
@click.option("--port", type=click.IntRange(1, 65535), help="Any free one if left out.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@_db_option
def practice(scenario: str, port: int | None, no_browser: bool, db: Path | None) -> None:
    """Play at a practice table in the browser, with no token."""
    with _offline_bot(db, double_tap_guard=True) as (make_bot, channel_file):
        from bot import practice as simulated
        from bot.practice.opening import MEMBERS, opening_lines

        def announce(url: str) -> None:
            click.echo(f"The practice table is at {url}")
            click.echo("You are the player: tap Act on the board. Take the seat of dn to direct. Ctrl-C stops.")
            click.echo("For a dungeon adventure, start with --scenario tallow or --scenario wreckers.")
            if not no_browser and _can_open_browser():
                webbrowser.open(url)

        is_resuming = db is not None and db.exists()
        lines = [] if is_resuming else opening_lines(scenario)
        try:
            asyncio.run(
                simulated.practice(
                    make_bot, opening=lines, members=MEMBERS, port=port, on_ready=announce, memory=channel_file
                )
            )
        except OSError as error:
            raise Refusal(f"Cannot serve the practice table: {error.strerror}. Try another --port.") from None


@cli.command()
@click.argument("script", type=_FILE_PATH)
@_json_option
@_db_option
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Save the attachments here.")
def play(script: Path, as_json: bool, db: Path | None, out: Path | None) -> None:
    """Type a script's slash commands at the bot, offline, and print what the channel shows."""
    with _offline_bot(db, double_tap_guard=False) as (make_bot, channel_file):
        from bot import practice as simulated

        asyncio.run(simulated.play(script, make_bot, as_json=as_json, out=out, memory=channel_file))


@cli.command(context_settings=_DICE_SETTINGS)
@click.argument("dice", nargs=-1, required=True)
@click.option("--rolled", metavar="FACES", help='Faces rolled by hand, such as "6 3 2".')
@_json_option
def roll(dice: tuple[str, ...], rolled: str | None, as_json: bool) -> None:
    """Roll dice."""
    source = notation.Dice(entropy.below, notation.read_faces(rolled))
    rolls = notation.roll(" ".join(dice), source)
    source.finish()
    if as_json:
        click.echo(json.dumps(rolls.as_json()))
        return
    click.echo(rolls.plain())
    if source.by_hand:
        click.echo("(rolled by hand)")


@cli.command(context_settings=_DICE_SETTINGS)
@click.argument("dice", nargs=-1, required=True)
@_json_option
def odds(dice: tuple[str, ...], as_json: bool) -> None:
    """Print the exact odds of a roll."""
    chances = notation.odds(" ".join(dice))
    click.echo(json.dumps(chances.as_json()) if as_json else chances.plain())


@cli.command()
@click.option(
    "--id", "application", type=click.IntRange(1), help="The application's id; read from the token if left out."
)
def invite(application: int | None) -> None:
    """Print the link that adds the bot to a server."""
    from bot.chat.bot_permissions import invite_link
    from bot.hosting import application_id
    from bot.settings import read_settings

    click.echo(invite_link(application or application_id(read_settings())))


@cli.command()
def doctor() -> None:
    """Check the settings, token, database and permissions. Exits 1 if one needs mending."""
    from bot.doctor import run_checks
    from bot.hosting import start_logging
    from bot.settings import read_settings

    settings = read_settings()
    start_logging(settings, "error")
    findings = asyncio.run(run_checks(settings))
    for finding in findings:
        verdict = "ok" if finding.ok else "MEND"
        click.echo(f"{verdict:4}  {finding.subject}: {finding.text}")
    sys.exit(0 if all(finding.ok for finding in findings) else 1)


@cli.command()
@click.argument("file", type=_FILE_PATH)
def backup(file: Path) -> None:
    """Copy the database to FILE. It is safe during play."""
    from bot.settings import read_settings
    from bot.store import maintenance

    maintenance.backup(read_settings().db, file)
    click.echo(f"Backed up to {file}.")


@cli.command()
@click.argument("file", type=_FILE_PATH)
def restore(file: Path) -> None:
    """Put the backup FILE in the database's place. Stop the bot first."""
    from bot.settings import read_settings
    from bot.store import maintenance

    old_database = maintenance.restore(read_settings().db, file)
    message = f"Restored from {file}."
    if old_database:
        message += f" The database that was there is now {old_database}."
    click.echo(message)


def main() -> None:
    """Run the command line. A `Refusal` is printed without a traceback, and exits with status 2."""
    # A terminal that cannot show a character, such as a real minus sign, must not crash the command.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        cli()
    except Refusal as refusal:
        click.echo(refusal.message, err=True)
        if pointer := refusal.pointer():
            click.echo(pointer, err=True)
        sys.exit(2)
