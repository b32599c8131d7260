"""Saves a moment of a run as a bot of its own."""

from dataclasses import dataclass
from pathlib import Path

from ai.plan import flags_of
from ai.runs import Run, bots_folder, free_name
from game.errors import UserError
from game.files import new_file
from game.options import Options, option

SUFFIX = ".safetensors"


@dataclass(frozen=True)
class Manner(Options):
    late: float = option(0.0, "The chance, each turn, that it reacts too late and just carries on.", 0, 1)
    slow: float = option(0.0, "The chance, each turn, that it hesitates when it sees no harm in that.", 0, 1)
    blind: float = option(0.0, "Bomberman: the chance that it fails to notice a rival's bomb.", 0, 1)
    search: bool = option(False, "Look further ahead before each move.")


def export_bot(run: Run, to: str, manner: Manner, snapshot: Path | None = None) -> Path:
    """`to` is a name among the players, or a file's path."""
    from ai.bots import load_bot

    path = new_file(Path(to), (SUFFIX,)) if to.lower().endswith(SUFFIX) else bots_folder() / f"{free_name(to)}{SUFFIX}"
    if not run.newest.exists():
        raise UserError(f"The run '{run.name}' has no weights yet. Train it with `fusefang resume`.")
    bot = load_bot(snapshot or run.newest)
    if manner.search and not bot.card.is_policy:
        raise UserError("Only a ppo bot can search.")
    commands = (*run.plan().commands(), " ".join(["fusefang bot RUN BOT", *flags_of(manner)]))
    bot.but(commands=commands, **vars(manner)).save(path)
    return path
