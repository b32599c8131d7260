"""Checks that a screen's controls fit, and that each device reaches them."""

import itertools

from game.ui.toolkit.focus import DIRECTIONS


def _reached_by_the_cross(ui, start):
    reached = [start]
    for name in reached:
        for way in ("up", "down") if ui.named(name).adjust else DIRECTIONS:
            ui.focus.name = name
            firsts = [scroll.first for scroll in ui.scrolls]
            ui.move(way)
            for scroll, first in zip(ui.scrolls, firsts, strict=True):
                scroll.first = first
            if ui.focus.name not in reached:
                reached.append(ui.focus.name)
    return set(reached)


def check_controls(person):
    focused = person.screen.focus.name
    for size in ((1920, 1080), (1000, 1400), (960, 600)):
        person.window.native.size = size
        person.settle()
        ui = person.window.ui
        spots = [spot for spot in ui.spots if spot.focusable]
        for spot in ui.spots:
            assert ui.canvas.surface.get_rect().contains(ui.canvas.rect(spot.box)), spot.name
        for one, other in itertools.combinations(spots, 2):
            assert not ui.canvas.rect(one.box).colliderect(ui.canvas.rect(other.box)), one.name
        for spot in spots:
            assert _reached_by_the_cross(ui, spot.name) == {other.name for other in spots}, spot.name
        person.screen.focus.name = focused
    assert ui.named("key F1") or all(ui.named(f"key {command.key}") for command in person.screen.commands())
