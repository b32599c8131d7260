import pygame

from game.ui.toolkit.box import Box
from game.ui.toolkit.canvas import Canvas


def test_throttled_layers_take_turns_even_while_another_layer_changes_in_every_frame():
    canvas = Canvas(pygame.Surface((10, 10)), 1)
    painted = []

    def frame(number, data):
        canvas.begin_frame()
        canvas.layer("heatmap", number, Box(0, 0, 5, 5), (0, 0, 0), lambda _: None)
        for chart in "ab":
            canvas.layer(
                chart,
                data,
                Box(5, 5, 5, 5),
                (0, 0, 0),
                lambda _, chart=chart: painted.append((number, chart)),
                throttled=True,
            )

    for number, data in enumerate(["old", "new", "new", "new"]):
        frame(number, data)
    assert painted == [(0, "a"), (0, "b"), (1, "a"), (2, "b")]
