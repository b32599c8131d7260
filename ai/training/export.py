"""Saves a moment of a run as a bot of its own."""

from dataclasses import dataclass
from pathlib import Path

from ai.agents.locations import bots_folder
from ai.training.plan import flags_of
from ai.training.run_folder import Run, free_name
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
    search: bool = option(False, "Look further ahead before each move. This is an aid.")

    def unused(self, settings: Settings) -> dict[str, str]:
        reasons = {}
        if not settings.engine.hide_threats:
            reasons["blind"] = f"nothing in {settings.title} comes by surprise"
        if not settings.has_opponents:
            reasons["reaction"] = "it has no rivals on its board"
        return reasons


def export_bot(run: Run, to: str, handicap: Handicap, snapshot: Path | None = None) -> Path:
    """`to` is a name among the players, or a file's path."""
    from ai.agents.bot import load_bot

    path = new_file(Path(to), (SUFFIX,)) if to.lower().endswith(SUFFIX) else bots_folder() / f"{free_name(to)}{SUFFIX}"
    if not run.newest.exists():
        raise UserError(f"The run '{run.name}' has no weights yet. Train it with `fusefang resume`.")
    bot = load_bot(snapshot or run.newest)
    if handicap.search and not bot.spec.is_policy:
        raise UserError("Only a bot with a policy, such as ppo's, can search.")
    commands = (*run.plan().commands(), " ".join(["fusefang bot RUN BOT", *flags_of(handicap)]))
    bot.but(commands=commands, **vars(handicap)).save(path)
    return path
