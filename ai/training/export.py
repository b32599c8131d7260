"""Saves a moment of a run as a bot of its own."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from ai.agents.locations import bots_folder, free_name
from ai.training.plan import flags_of
from ai.training.players import player_loader
from ai.training.run_folder import Run, find_run
from game.core.habits import Habits
from game.core.settings import Settings
from game.options.errors import UserError
from game.options.fields import Options, option
from game.storage.writing import new_file

SUFFIX = ".safetensors"


@dataclass(frozen=True)
class Handicap(Options):
    late: float = option(0.0, "The chance, each turn, that it reacts too late and just carries on.", 0, 1)
    slow: float = option(0.0, "The chance, each turn, that it hesitates when it sees no harm in that.", 0, 1)
    blind: float = option(0.0, "Bomberman: the chance that it fails to notice a rival's bomb.", 0, 1)
    reaction: int = option(0, "Turns that it takes to react to what its rivals do.", 0, 10)
    wander: float = option(0.0, "The chance, each turn, that it takes any action that its mask allows.", 0, 1)
    commitment: float = option(0.0, "A habit: how far it leans against undoing a step, in logits.", 0, 20)
    care: float = option(0.0, "A habit: how far it leans towards room and traps, and against idle bombs.", 0, 20)
    chase: float = option(0.0, "A habit: how far it leans towards rivals, or away if negative.", -20, 20)
    greed: float = option(0.0, "A habit: how far it leans towards power-ups and crates, or away.", -20, 20)
    pauses: float = option(0.0, "A habit: the share of its time for which it stops while it is safe.", 0, 0.8)
    search: bool = option(False, "Look further ahead before each move. This is an aid.")
    search_until: int = option(0, "The score at which it stops searching. 0 means never.", 0, 100_000)

    def unused(self, settings: Settings) -> dict[str, str]:
        reasons = {}
        if not settings.engine.hide_threats:
            reasons["blind"] = f"nothing in {settings.title} comes by surprise"
        if not settings.has_opponents:
            reasons["reaction"] = "it has no rivals on its board"
        if not self.search:
            reasons["search_until"] = "it does not search; add --search"
        if not settings.engine.leanings:
            reasons |= dict.fromkeys(Habits._fields, f"{settings.title}'s bots have no habits")
        return reasons


def _earlier_commands(run: Run) -> tuple[str, ...]:
    """Those that made the bot which the run started from, as far as they are known."""
    from ai.agents.bot import Bot, load_bot

    plan = run.plan()
    parent_name = getattr(plan.config, "start_from", "")
    if not parent_name or not run.players.exists():
        return ()
    parent = player_loader(plan, run.players)(parent_name, plan.settings)
    if not isinstance(parent, Bot):
        return ()
    with contextlib.suppress(UserError, OSError):  # it was no run, or that has gone
        parent_run = find_run(parent_name)
        if load_bot(parent_run.newest).edition == parent.edition and parent_run.folder != run.folder:
            return (*_earlier_commands(parent_run), *parent_run.plan().commands())
    return parent.spec.commands


def export_bot(run: Run, to: str, handicap: Handicap, snapshot: Path | None = None) -> Path:
    """`to` is a name among the players, or a file's path."""
    from ai.agents.bot import load_bot

    is_path = to.lower().endswith(SUFFIX)
    path = new_file(Path(to), (SUFFIX,)) if is_path else bots_folder() / f"{free_name(to)}{SUFFIX}"
    if not run.newest.exists():
        raise UserError(f"The run '{run.name}' has no weights yet. Train it with `fusefang resume`.")
    bot = load_bot(snapshot or run.newest)
    if handicap.search and not bot.spec.is_policy:
        raise UserError("Only a bot with a policy, such as ppo's, can search.")
    saving = " ".join(["fusefang bot RUN BOT", *flags_of(handicap)])
    commands = (*_earlier_commands(run), *run.plan().commands(), saving)
    added = {name: value for name, value in vars(handicap).items() if value}  # it keeps what it was trained with
    bot.but(commands=commands, **added).save(path)
    return path
