"""`check`."""

from ai.cli.command import Arguments, Report, add_command, add_game, game_settings
from ai.cli.evaluation import describe_faults
from ai.cli.output import progress_bar
from game.options.errors import UserError
from game.options.fields import SEED, Option
from game.options.flags import Parser
from game.options.formatting import counted, figure
from game.storage.folders import export_path

NEAR_LIMIT = 0.5  # the share of a turn's time past which a slower computer may run out of it


def add_commands(root: Parser) -> None:
    parser = add_command(root, "check", "Try your entry just as a tournament will run it.", check, describe_check)
    add_game(parser)
    parser.add_argument("entry", metavar="FILE|FOLDER", help="What you will hand in.")
    parser.add_option("--games", Option(2, "Seeds to play from every seat.", 1, 1000))
    parser.add_option("--seed", SEED)


def check(arguments: Arguments) -> Report:
    from ai.experiments.tournament.entries import find_submission
    from ai.experiments.tournament.vetting import rehearse, vet

    settings = game_settings(arguments)
    entry = find_submission(arguments.entry, settings)
    with progress_bar(entry.title):
        if refusal := vet(entry, settings).entry.refusal:
            raise UserError(f"{entry.title} would be refused: {refusal}.")
        return rehearse(entry, settings, arguments.games, arguments.seed, export_path("check", ""))


def describe_check(report: Report) -> str:
    played = f"{counted(report['games'], 'game')}, won {report['wins']:,} and scored {figure(report['score'])} a game"
    lines = [f"{report['name']} loads. It played {played}."]
    if "slowest_turn" in report:
        slowest = report["slowest_turn"]
        lines.append(f"Its slowest turn took {slowest * 1000:.1f} ms, of {report['turn_limit'] * 1000:.0f} allowed.")
        if slowest > NEAR_LIMIT * report["turn_limit"]:
            lines.append("Leave more to spare: the tournament's computer may be slower than yours.")
    if report["missed_turns"]:
        lines.append(f"It missed {counted(report['missed_turns'], 'turn')}, and will in a tournament too:")
        lines += describe_faults(report["faults"])
    else:
        lines.append("It missed no turns, and is ready to hand in.")
    lines.append(f"Its replays are in {report['replays']}")
    return "\n".join(lines)
