"""`eval`."""

import functools
from itertools import cycle, islice
from typing import TYPE_CHECKING

from ai.cli.command import Arguments, Report, add_command, add_game, game_settings
from ai.cli.output import progress_bar, table
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import SEED, Option
from game.options.flags import Parser
from game.options.formatting import between, counted, figure, label

if TYPE_CHECKING:
    from game.core.kernel import Array
    from game.core.players import Player


def add_commands(root: Parser) -> None:
    parser = add_command(root, "eval", "Measure a player over many games.", evaluate_player, describe_evaluation)
    add_game(parser)
    parser.add_argument("--player", required=True, metavar="PLAYER")
    parser.add_list("--opponent", "PLAYER", help="Who takes the other seats. (scripted)")
    parser.add_argument("--bare", action="store_true", help="Take away the bot's action mask and search.")
    parser.add_argument("--untrained", action="store_true", help="A control: its aids, with no preferences of its own.")
    parser.add_argument("--rounds", action="store_true", help="Bomberman: measure whole rounds, and every seat's play.")
    parser.add_option("--games", Option(1000, "Games to play.", 1, 10_000_000))
    parser.add_option("--seed", SEED)


def _measured_player(arguments: Arguments, settings: Settings) -> "Player":
    from ai.agents.bot import Bot
    from ai.agents.registry import load_player

    name = arguments.player
    player = load_player(name, settings)
    if not isinstance(player, Bot):
        if arguments.bare:
            raise UserError(f"'{name}' is not a trained bot, so it has no mask or search for --bare to take away.")
        if arguments.untrained:
            raise UserError(f"'{name}' is not a trained bot, so it has no training for --untrained to take away.")
        return player
    if arguments.bare:
        player = player.but(mask=False, search=False)
    if arguments.untrained:
        player = player.untrained()
    return player


def _opponent_names(typed: list[str], settings: Settings) -> list[str]:
    """One name fills every seat, and a level then stands for its characters."""
    from ai.agents.registry import PlayerRegistry

    free_seats = settings.per_board - 1
    if len(typed) > free_seats:
        raise UserError(f"{settings} has room for {free_seats} opponents, not {len(typed)}.")
    if len(typed) > 1:
        return typed
    return PlayerRegistry().rivals(typed[0] if typed else "scripted", settings, max(free_seats, 1))


def evaluate_player(arguments: Arguments) -> Report:
    from ai.agents.bot import Bot
    from ai.agents.registry import load_player
    from ai.training.cores import cores
    from game.core.evaluation import evaluate
    from game.core.rng import game_seeds

    settings = game_settings(arguments)
    names = _opponent_names(arguments.opponent, settings)
    name = arguments.player
    player = _measured_player(arguments, settings)
    loaded = {opponent: load_player(opponent, settings) for opponent in dict.fromkeys(names)}
    opponents = list(loaded.values()) if len(loaded) == 1 else [loaded[opponent] for opponent in names]
    seeds = game_seeds("eval", arguments.seed, arguments.games)
    if arguments.rounds:
        rivals = islice(cycle(names), settings.per_board - 1)
        seated = [(name, player), *((rival, loaded[rival]) for rival in rivals)]
        arguments.describe = describe_rounds
        return _rounds(settings, seated, seeds)
    with progress_bar(name, arguments.games) as show:
        results = evaluate(settings, player, opponents, seeds, show, cores())
    arguments.describe = functools.partial(describe_evaluation, trained=isinstance(player, Bot))
    return results.report() | {"aids": list(getattr(player, "aids", ()))}


def _rounds(settings: Settings, seated: "list[tuple[str, Player]]", seeds: "Array") -> Report:
    if not (measure_rounds := settings.engine.measure_rounds):
        raise UserError(f"--rounds would do nothing here: it does not measure {settings.title}.")
    report = measure_rounds(settings, [player for _, player in seated], seeds)
    report["seats"] = [
        {"player": name, **figures, "aids": list(getattr(player, "aids", ()))}
        for (name, player), figures in zip(seated, report["seats"], strict=True)
    ]
    return {"rounds": len(seeds), **report}


def describe_rounds(report: Report) -> str:
    whole = [(label(name), figure(value)) for name, value in report.items() if isinstance(value, float)]
    names = [name for name, value in report["seats"][0].items() if isinstance(value, float)]
    seats = [
        (seat["player"], *(figure(seat[name]) for name in names), ", ".join(seat["aids"])) for seat in report["seats"]
    ]
    headings = [label(name).upper() for name in ("player", *names, "aids")]
    return "\n".join([table((counted(report["rounds"], "round"), ""), whole), "", table(headings, seats)])


def measures_in(report: Report) -> list[str]:
    """Those that have an interval."""
    return [name for name in report if f"{name}_ci" in report]


def describe_evaluation(report: Report, trained: bool = False) -> str:
    """A script is hand-written from end to end, so only a `trained` bot is said to have no aids."""
    header = (counted(report["games"], "game"), "mean", "95% interval")
    rows = [(label(name), figure(report[name]), between(report[f"{name}_ci"])) for name in measures_in(report)]
    endings = ", ".join(f"{name} {share:.1%}" for name, share in report["endings"].items())
    lines = [table(header, rows), f"Endings: {endings}"]
    if trained or report["aids"]:
        lines.append(f"Aids: {', '.join(report['aids']) or 'none'}")
    if report.get("missed_turns"):
        lines.append(f"Missed turns: {report['missed_turns']:,}")
    return "\n".join(lines)
