"""Bomberman's rule sets. docs/bomberman.md gives them in words. A released row never changes: add a version."""

from dataclasses import dataclass, replace

from game.core.records import Bool, Float, Int8, Int32
from game.core.rule_set import RuleSet

EVENTS = ("turn", "blocked", "crate", "item", "kill", "death", "win")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The numbers that the kernels read. Times are in turns."""

    width: Int8
    height: Int8
    clearing: Int8  # cells this many steps from a corner, or fewer, start as floor
    crate_chance: Float  # for each of the others
    drop_chance: Float = 0.0  # of a power-up under a crate
    bomb_drops: Float = 0.45  # the share of power-ups that are an extra bomb
    bomb_or_reach_drops: Float = 0.85  # the rest are kicks

    fuse: Int8  # a bomb placed in turn t goes off after the moves of turn t + fuse
    fire: Int8  # how long a blast kills for, its own turn included
    reach: Int8  # of a blast, at the start
    most_reach: Int8
    bombs: Int8  # that a player may have down at once, at the start; 0 for any number
    most_bombs: Int8
    solid_bombs: Bool
    chains: Bool  # fire sets off bombs
    chain_delay: Int8 = 0  # from the fire's reaching a bomb to its going off
    # A turn's blasts strike together and share the credit. If not, the oldest bomb and the lowest seat come first.
    simultaneous: Bool
    suicide_scores: Bool  # a blast that kills its owner still earns its crates and kills, the owner included

    sudden_death: Int32  # when bombs start to rain, or walls to close
    rain: Bool = False
    closing_rings: Int8 = 0  # of cells that become wall, from the outside in
    closing_pace: Int8 = 1  # from one fall of walls to the next
    bell: Int32 = 0  # when the walls take all but the leader on points; 0 for never
    turn_limit: Int32 = 1000  # a game that is still going is then a draw

    # How `hunter`, the arcade's scripted player, plays
    script_reaction: Int8 = 0  # turns that it takes to notice what a rival does
    script_attacks_until: Int32 = 0  # after which it bombs a rival only to trap it


@dataclass(frozen=True, eq=False, kw_only=True)
class BombermanRuleSet(RuleSet):
    rules: Rules
    pace: float  # turns a second at normal speed
    fewest_seats: int
    script: str  # the kernel in `scripts` that plays as `scripted`
    takes_maps: bool = False


_THESIS_POINTS = {"turn": -1, "blocked": -2, "crate": 30, "kill": 100, "death": -300}
THESIS_1 = BombermanRuleSet(
    rules=Rules(
        width=7,
        height=7,
        clearing=1,
        crate_chance=1.0,
        fuse=5,
        fire=1,
        reach=2,
        most_reach=2,
        bombs=0,
        most_bombs=0,
        solid_bombs=False,
        chains=False,
        simultaneous=False,
        suicide_scores=True,
        sudden_death=150,
        rain=True,
    ),
    points=_THESIS_POINTS,
    reward=_THESIS_POINTS,
    pace=3.0,
    fewest_seats=4,
    script="semi_random",
    how_to_play=(
        "Be the last one standing. A bomb goes off five turns after it is placed and reaches two tiles each way.",
        "Walls and crates stop a blast. You can walk over bombs and other players, and place any number of bombs.",
        "After 150 turns, bombs begin to fall from the sky.",
        "Points: crate +30, player +100, dying −300, each turn −1, walking into something −2 more.",
    ),
)

_ARCADE_POINTS = {"crate": 5, "item": 10, "kill": 100, "death": -200, "win": 200}
ARCADE_1 = BombermanRuleSet(
    rules=Rules(
        width=13,
        height=11,
        clearing=2,
        crate_chance=0.75,
        drop_chance=0.4,
        fuse=15,
        fire=3,
        reach=2,
        most_reach=6,
        bombs=1,
        most_bombs=5,
        solid_bombs=True,
        chains=True,
        simultaneous=True,
        suicide_scores=False,
        sudden_death=675,  # 90 seconds
        closing_rings=4,  # which leaves the middle 5×3
        closing_pace=8,
        bell=900,  # two minutes
        script_attacks_until=675,
    ),
    points=_ARCADE_POINTS,
    reward=_ARCADE_POINTS,
    pace=7.5,
    fewest_seats=2,
    script="hunter",
    rounds=2,
    needs_chance=True,
    how_to_play=(
        "Be the last one standing. A bomb goes off after two seconds and sets off any bomb it reaches.",
        "Bombs are solid once you step off them, so they can trap a rival, or you.",
        "Crates hide an extra bomb, a longer blast or a kick.",
        "After 90 seconds the walls close in. At two minutes they take all but the leader on points.",
        "Points: crate +5, power-up +10, rival +100, winning +200, dying −200.",
    ),
)

ARCADE_2 = replace(
    ARCADE_1,
    rules=replace(
        ARCADE_1.rules,
        crate_chance=0.6,
        drop_chance=0.65,
        bomb_drops=0.4,
        bomb_or_reach_drops=0.75,
        chain_delay=2,  # a chain that goes off all at once kills the last two players together
        sudden_death=225,  # 30 seconds
        closing_pace=7,  # which takes 20 seconds
        bell=675,  # 90 seconds
        script_reaction=4,
        script_attacks_until=675,
    ),
    takes_maps=True,
    how_to_play=(
        "Be the last one standing. A bomb goes off after two seconds, or a moment after fire reaches it.",
        "Bombs are solid once you step off them, so they can trap a rival, or you.",
        "Crates hide an extra bomb, a longer blast or a kick.",
        "After 30 seconds the walls close in. At 90 seconds they take all but the leader on points.",
        "Points: crate +5, power-up +10, rival +100, winning +200, dying −200.",
    ),
)

# Each rule set's versions, oldest first.
RULE_SETS = {"thesis": [THESIS_1], "arcade": [ARCADE_1, ARCADE_2]}
