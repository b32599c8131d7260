"""A Bomberman bot that thinks: it tries each action on a copy of the game, and searches for a way to live through it.

fusefang check bomberman examples/search_bomber.py
fusefang eval bomberman --rules arcade --player examples/search_bomber.py --games 20
"""

import random

GAME = "bomberman"
STEPS = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}
LONGEST_ESCAPE = 5  # moves


def escape(game):
    """The game once today's bombs have all gone off, by the shortest run to shelter. None if there is no shelter."""
    waiting = ["wait"] * (game.rules["fuse"] + game.rules["fire"])
    futures = [game]
    seen = {game.me.position}
    for future in futures:  # breadth first: the list grows as we go
        if (settled := future.after(*waiting)).me.alive:
            return settled
        if future.me.alive and future.turn < game.turn + LONGEST_ESCAPE:
            for moved in map(future.after, STEPS):
                if moved.me.position not in seen:
                    seen.add(moved.me.position)
                    futures.append(moved)
    return None


def neighbours(position):
    return [(position[0] + dx, position[1] + dy) for dx, dy in STEPS.values()]


def distances(game):
    """Steps from each tile to the nearest goal: a power-up or a crate, and later the ground that stays open."""
    walls_are_near = game.closing.get(game.me.position, 1000) < 60
    goals = [] if walls_are_near else [*game.items, *game.crates]
    steps = dict.fromkeys(goals or game.floor - game.closing.keys(), 0)
    queue = list(steps)
    for tile in queue:
        for beside in neighbours(tile):
            if beside not in steps and (beside in game.floor or beside in game.crates):
                steps[beside] = steps[tile] + 1
                queue.append(beside)
    return steps


def act(game):
    steps = distances(game)
    all_bomb = {rival.seat: "bomb" for rival in game.rivals}

    def worth(action):
        future = game.after(action)
        settled = escape(future)
        if settled is None:
            return -1000 + future.me.alive
        safety = 500 if escape(game.after(action, others=all_bomb)) else 0
        ways_out = sum(tile in future.floor and tile not in future.bombs for tile in neighbours(future.me.position))
        turns_to_shelter = max(settled.turn - future.turn - game.rules["fuse"] - game.rules["fire"], 0)
        progress = settled.me.score - steps.get(future.me.position, 50) - 2 * turns_to_shelter
        return safety + progress + 0.2 * ways_out + random.random()

    return max(game.actions, key=worth)
