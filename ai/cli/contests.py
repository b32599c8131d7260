"""`tournament` and `check`."""

from pathlib import Path

from ai.cli.command import Arguments, Report, add_command, add_game, game_settings
from ai.cli.evaluation import measures_in
from ai.cli.output import announce, progress_bar, table
from game.options.fields import CORES, SEED, Option
from game.options.flags import Parser
from game.options.formatting import between, counted, figure, label
from game.storage.folders import export_path

FAULTS_SHOWN = 3  # for each player; the report's files have more
NEAR_LIMIT = 0.5  # the share of a turn's time past which a slower computer may run out of it


def add_commands(root: Parser) -> None:
    description = "Rank players, or folders of entries, from every seat. Bot files run with your rights."
    parser = add_command(root, "tournament", description, tournament, describe_tournament)
    add_game(parser)
    parser.add_list("--players", "PLAYER|FOLDER", required=True)
    meaning = "Seeds that each line-up plays. (50; with bot files or over 8 players, enough for 120 games each)"
    parser.add_option("--games", Option(50, meaning, 1, 10_000), default=None)
    parser.add_option("--seed", SEED)
    parser.add_option("--cores", CORES)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="Where the replays and the report go.")

    parser = add_command(root, "check", "Try your entry just as a tournament will run it.", check, describe_check)
    add_game(parser)
    parser.add_argument("entry", metavar="FILE|FOLDER", help="What you will hand in.")
    parser.add_option("--games", Option(2, "Seeds to play from every seat.", 1, 1000))
    parser.add_option("--seed", SEED)


def tournament(arguments: Arguments) -> Report:
    from ai.experiments.tournament.holding import hold_tournament

    settings = game_settings(arguments)
    with progress_bar("tournament") as show:
        return hold_tournament(
            settings,
            arguments.players,
            arguments.games,
            arguments.seed,
            arguments.out,
            arguments.cores,
            on_progress=show,
            tell=announce,
        )


def _standings(rows: list[Report]) -> str:
    columns = {"#": list(range(1, len(rows) + 1)), "PLAYER": [row["name"] for row in rows]}
    for name in measures_in(rows[0]):
        heading = f"{label(name).upper()} (95% INTERVAL)"
        columns[heading] = [f"{figure(row[name])} ({between(row[f'{name}_ci'])})" for row in rows]
    if any(row.get("aids") is not None for row in rows):
        columns["AIDS"] = ["hand-written" if row["aids"] is None else ", ".join(row["aids"]) or "none" for row in rows]
    if "best_replay" in rows[0]:
        columns["BEST GAME"] = [row["best_replay"] for row in rows]
    if any(row.get("missed_turns") for row in rows):
        columns["MISSED TURNS"] = [f"{row['missed_turns']:,}" for row in rows]
    return table(list(columns), zip(*columns.values(), strict=True))


def _fault_lines(faults: list[Report]) -> list[str]:
    return [f"  {fault['fault']} ({counted(fault['turns'], 'turn')}, first in {fault['replay']})" for fault in faults]


def describe_tournament(report: Report) -> str:
    rows = report["table"]
    lines = [_standings(rows)]
    for row in rows:
        if row.get("faults"):
            lines += [f"{row['name']} missed turns:", *_fault_lines(row["faults"][:FAULTS_SHOWN])]
    lines += [f"{entry['name']} could not play: {entry['reason']}" for entry in report.get("refused", [])]
    if filler := report.get("filler"):
        lines.append(f"The spare seats held {filler['name']}, which won {filler['win_rate']:.1%} of the games.")
    if "draw_rate" in report:
        if len(rows) == 1:
            lines.append(f"Every seat held a copy of {rows[0]['name']}, and its row is the mean over them.")
        seats = ", ".join(f"{rate:.1%}" for rate in report["seat_win_rates"])
        lines.append(f"Drawn: {report['draw_rate']:.1%}. Won by each seat: {seats}.")
    lines.append(f"{counted(report['games'], 'game')}, whose replays are in {report['replays']}")
    if "report" in report:
        example = Path(report["replays"], rows[0]["best_replay"])
        lines.append(f'Drop one on the window to watch it, or run: fusefang replay "{example}"')
        lines.append(f"The table, and each player's games with their replays, are in {report['report']}")
    return "\n".join(lines)


def check(arguments: Arguments) -> Report:
    from ai.experiments.tournament.checking import check_entry
    from ai.experiments.tournament.entries import find_submission

    settings = game_settings(arguments)
    entry = find_submission(arguments.entry, settings)
    with progress_bar(entry.title):
        return check_entry(entry, settings, arguments.games, arguments.seed, export_path("check", ""))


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
        lines += _fault_lines(report["faults"])
    else:
        lines.append("It missed no turns, and is ready to hand in.")
    lines.append(f"Its replays are in {report['replays']}")
    return "\n".join(lines)
