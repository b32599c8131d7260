"""The viewer's terms in plain words. A term that is not here is shown under its own name."""

from typing import NamedTuple

from game.options.formatting import label


class EndingWords(NamedTuple):
    name: str  # of the ending
    overcome: str  # the milestone when it has become rare


ENDINGS = {
    "own bomb": EndingWords("blew itself up", "Stops bombing itself"),
    "another's bomb": EndingWords("bombed by a rival", "Stops dying to rivals' bombs"),
    "sudden death": EndingWords("sudden death", "Survives sudden death"),
    "time up": EndingWords("ran out of time", "Finishes in time"),
    "board filled": EndingWords("filled the board", ""),
    "wall": EndingWords("hit a wall", "Stops hitting walls"),
    "own body": EndingWords("bit itself", "Stops biting itself"),
    "starved": EndingWords("starved", "Stops starving"),
    "the tide": EndingWords("caught by the tide", "Keeps clear of the tide"),
    "rival's body": EndingWords("hit a rival", "Stops hitting its rivals"),
    "head-on": EndingWords("crashed head-on", "Avoids head-on crashes"),
}
TERMS = {
    "win_rate": "The share of its test games that it won. A test is a set of fresh games, played without learning.",
    "points": "Its mean points in a test: a set of fresh games, played without learning. Higher is better.",
    "score": "Its mean score in a test: a set of fresh games, played without learning. Higher is better.",
    "fill": "How much of the board the snake had filled when its test games ended.",
    "length": "How long the snake was when its test games ended.",
    "turns": "How many turns its test games lasted.",
    "steps": "How many steps its test games lasted.",
    "early_win_rate": "The share of its test games that it won before sudden death began.",
    "agreement": "How often it chooses the move that its teacher made, in games that it has not learned from.",
    "commonest_move": "How often the teacher's commonest move was made: what a bot that never looks would agree on.",
    "epsilon": "ε is the chance that it tries an action other than its favourite while it trains.",
    "temperature": "The higher the temperature, the more evenly it picks among the actions that it tries.",
    "entropy": "Entropy is how undecided it is between its actions. It falls as the network grows sure of itself.",
    "endings": "How its games ended, as shares of all of them.",
    "expects": "The reward that it expects to collect from here on, with later rewards counting for less.",
    "last move": "What it has just done. It explored if that was not its favourite action.",
    "reward": "What the last move earned it. It learns to make the sum of these large.",
    "TD error δ": "How much better the last move turned out than it expected. Learning shrinks this surprise.",
}
AIDS = {
    "look-ahead": "a hand-written look-ahead is among its inputs",
    "mask": "a hand-written mask rules out actions that would kill it",
    "search": "a hand-written search checks its moves",
}
ENCODINGS = {"board": "just the board", "paper": "the paper's inputs", "rich": "board + look-ahead"}
ABOUT_FOREIGN = "As the program that trains this run logged it. It may be from training games, and not from tests."
ABOUT_AGE = "A step is one move in one practice game. It learns only from the rewards that its moves bring."


def ending_name(ending: str) -> str:
    return ENDINGS[ending].name if ending in ENDINGS else ending


def overcoming(ending: str) -> str:
    return ENDINGS[ending].overcome if ending in ENDINGS else f"Stops losing by “{ending}”"


def about(term: str) -> str:
    return TERMS.get(term, f"The run's own figure for {label(term)}, at each test.")


def aids_words(aids: tuple[str, ...]) -> str:
    return f"aided by {' and '.join(aids)}" if aids else "no aids"


def about_aids(aids: tuple[str, ...]) -> str:
    if not aids:
        return "No aids: no hand-written code helps it to choose. All that it does, it has learned."
    return f"It has help: {', and '.join(AIDS.get(aid, aid) for aid in aids)}."
