"""Draws in layout units at the surface's own resolution, so that everything is sharp at any size."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import font_fredoka_one
import font_source_sans_pro
import pygame

from game.storage.folders import ASSETS
from game.ui.toolkit.box import Box, Point
from game.ui.toolkit.theme import BODY, HEIGHT, TEXT, WIDTH, Colour, Style

_FACES = {
    "regular": Path(font_source_sans_pro.font_directory, "SourceSansPro-Regular.ttf"),
    "bold": Path(font_source_sans_pro.font_directory, "SourceSansPro-Semibold.ttf"),
    "display": Path(font_fredoka_one.__file__).parent / "files" / "FredokaOne-Regular.ttf",
}
LEADING = 1.35
PARAGRAPH_GAP = 5
MOST_LAYERS = 12


@functools.lru_cache(maxsize=64)
def _font(face: str, pixels: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(_FACES[face], max(pixels, 1))


@functools.lru_cache(maxsize=1024)
def _rendered_text(text: str, face: str, pixels: int, colour: Colour, room: int) -> pygame.Surface:
    """Text that would be wider than `room` is cut short with an ellipsis."""
    font = _font(face, pixels)
    text = "".join(filter(str.isprintable, text[:400]))
    if (width := font.size(text)[0]) > room:
        text = text[: len(text) * max(room, 0) // width + 1]
        while text and font.size(text + "…")[0] > room:
            text = text[:-1]
        text = text.rstrip() + "…"
    return font.render(text if font.size(text)[0] else " ", True, colour)


@functools.lru_cache(maxsize=1024)
def _text_width(text: str, style: Style, scale: float) -> float:
    return _rendered_text(text, style.face, round(style.size * scale), TEXT, 10**6).width / scale


@functools.lru_cache(maxsize=256)
def _wrapped(text: str, face: str, pixels: int, room: int) -> tuple[str, ...]:
    lines = [""]
    for word in "".join(letter if letter.isprintable() else " " for letter in text[:2000]).split():
        while len(word) > 1 and _font(face, pixels).size(word)[0] > room:  # such as a long path
            part = len(word) * room // _font(face, pixels).size(word)[0] * 9 // 10 or 1
            lines += [word[:part], ""]
            word = word[part:]
        if _font(face, pixels).size(f"{lines[-1]} {word}")[0] > room:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return tuple(filter(None, lines))


@functools.lru_cache(maxsize=512)
def sprite(name: str, pixels: int) -> pygame.Surface:
    drawn = pygame.image.load_sized_svg(ASSETS / "art" / f"{name}.svg", (max(pixels, 1),) * 2)
    native = pygame.Surface(drawn.size, pygame.SRCALPHA)  # the channel order that blits fastest
    native.blit(drawn)
    return native


@functools.lru_cache(maxsize=512)
def disc(diameter: int, colour: Colour) -> pygame.Surface:
    size = max(diameter, 1)
    large = pygame.Surface((4 * size, 4 * size), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.ellipse(large, colour, large.get_rect())
    return pygame.transform.smoothscale(large, (size, size))


@functools.lru_cache(maxsize=8)
def _sheet(colour: Colour, alpha: int) -> pygame.Surface:
    sheet = pygame.Surface((256, 256), pygame.SRCALPHA)
    sheet.fill((*colour, alpha))
    return sheet


def round_rect(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, radius: int) -> None:
    """With smooth corners, which pygame's own lacks."""
    radius = min(radius, rect.w // 2, rect.h // 2)
    x, y, w, h = rect
    pygame.draw.rect(surface, colour, (x, y + radius, w, h - 2 * radius))
    if radius <= 0:
        return
    corners = disc(2 * radius, colour)
    for top, from_y in ((y, 0), (y + h - radius, radius)):
        pygame.draw.rect(surface, colour, (x + radius, top, w - 2 * radius, radius))
        surface.blit(corners, (x, top), (0, from_y, radius, radius))
        surface.blit(corners, (x + w - radius, top), (radius, from_y, radius, radius))


class _Layer(NamedTuple):
    key: object
    rect: pygame.Rect
    image: pygame.Surface


class Canvas:
    def __init__(self, surface: pygame.Surface, scale: float | None = None, origin: tuple[int, int] = (0, 0)) -> None:
        self.surface = surface
        self.origin = origin
        self.scale = scale or min(surface.width / WIDTH, surface.height / HEIGHT)
        self._layers: dict[Hashable, _Layer] = {}
        self.begin_frame()

    def begin_frame(self) -> None:
        self._throttle_spent = False  # whether a throttled layer has been painted in this frame
        self.has_stale_layers = False  # whether another has had to wait

    @property
    def box(self) -> Box:
        return Box(0, 0, self.surface.width / self.scale, self.surface.height / self.scale)

    def pixel(self, point: Point) -> Point:
        return point[0] * self.scale - self.origin[0], point[1] * self.scale - self.origin[1]

    def rect(self, box: Box) -> pygame.Rect:
        """Written out, since a frame calls it more than anything else."""
        scale = self.scale
        origin_x, origin_y = self.origin
        left = round(box.x * scale)
        top = round(box.y * scale)
        width = round((box.x + box.w) * scale) - left if box.w > 0 else 0
        height = round((box.y + box.h) * scale) - top if box.h > 0 else 0
        return pygame.Rect(left - origin_x, top - origin_y, width, height)

    @contextlib.contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        outer = self.surface.get_clip()
        self.surface.set_clip(self.rect(box).clip(outer))
        try:
            yield
        finally:
            self.surface.set_clip(outer)

    def fill(self, box: Box, colour: Colour, radius: float = 0) -> None:
        rect = self.rect(box)
        if not rect:  # a hairline shows in the smallest window too
            rect.size = max(rect.w, box.w > 0), max(rect.h, box.h > 0)
        if radius:
            round_rect(self.surface, rect, colour, round(radius * self.scale))
        else:
            pygame.draw.rect(self.surface, colour, rect)

    def rimmed(self, box: Box, colour: Colour, radius: float, rim: Colour, width: float = 1) -> None:
        """The rim lies outside the box, and is equally thick all round at any scale."""
        rect = self.rect(box)
        corner = round(radius * self.scale)
        thick = max(round(width * self.scale), 1)
        round_rect(self.surface, rect.inflate(2 * thick, 2 * thick), rim, corner + thick)
        round_rect(self.surface, rect, colour, corner)

    def veil(self, box: Box, colour: Colour, opacity: float) -> None:
        """Fades what has been drawn in the box towards the colour."""
        rect = self.rect(box)
        sheet = _sheet(colour, round(255 * opacity))
        for y in range(rect.y, rect.bottom, sheet.height):
            for x in range(rect.x, rect.right, sheet.width):
                self.surface.blit(sheet, (x, y), (0, 0, rect.right - x, rect.bottom - y))

    def outline(self, box: Box, colour: Colour, width: float = 1.5) -> None:
        pygame.draw.rect(self.surface, colour, self.rect(box), max(round(width * self.scale), 1))

    def dot(self, centre: Point, radius: float, colour: Colour) -> None:
        self._centre(disc(round(2 * radius * self.scale), colour), centre)

    def line(self, points: Sequence[Point], colour: Colour, width: float = 1) -> None:
        pixels = [self.pixel(point) for point in points]
        thickness = max(round(width * self.scale + 0.2), 1)
        if len(pixels) > 1 and thickness == 1:
            pygame.draw.aalines(self.surface, colour, False, pixels)
        elif thickness > 1:
            for start, end in itertools.pairwise(pixels):
                pygame.draw.aaline(self.surface, colour, start, end, thickness)

    def polygon(self, points: Sequence[Point], colour: Colour) -> None:
        pixels = [self.pixel(point) for point in points]
        pygame.draw.aalines(self.surface, colour, True, pixels)
        pygame.draw.polygon(self.surface, colour, pixels)

    def sprite(self, name: str, centre: Point, size: float, opacity: float = 1) -> None:
        image = sprite(name, round(size * self.scale))
        if opacity < 1:
            image = image.copy()
            image.set_alpha(round(255 * max(opacity, 0)))
        self._centre(image, centre)

    def _centre(self, image: pygame.Surface, centre: Point) -> None:
        x, y = self.pixel(centre)
        self.surface.blit(image, (round(x - image.width / 2), round(y - image.height / 2)))

    def _pixels(self, style: Style) -> int:
        return round(style.size * self.scale)

    def width(self, text: str, style: Style = BODY) -> float:
        return _text_width(text, style, self.scale)

    def text(self, text: str, box: Box, style: Style = BODY, colour: Colour = TEXT, align: float = 0) -> float:
        """One line, centred from top to bottom. `align` runs from 0, left, to 1, right. Returns its width."""
        rect = self.rect(box)
        image = _rendered_text(text, style.face, self._pixels(style), colour, rect.w + 1)
        self.surface.blit(image, (rect.x + round((rect.w - image.width) * align), rect.centery - image.height // 2))
        return image.width / self.scale

    def lines(self, text: str, width: float, style: Style = BODY) -> tuple[str, ...]:
        return _wrapped(text, style.face, self._pixels(style), max(round(width * self.scale), 20))

    def paragraph(self, text: str, box: Box, style: Style = BODY, colour: Colour = TEXT, align: float = 0) -> None:
        """Wraps the text, and cuts the room that it took off the top of `box`."""
        for line in self.lines(text, box.w, style):
            self.text(line, box.cut_top(style.size * LEADING), style, colour, align)

    def two_lines(self, text: str, box: Box, style: Style = BODY, colour: Colour = TEXT) -> None:
        """Or one, if that holds it. Centred from top to bottom."""
        first, *rest = self.lines(text, box.w, style) or ("",)
        if rest:
            room = box.centred(box.w, 2.4 * style.size)
            self.text(first, room.cut_top(room.h / 2), style, colour)
            self.text(" ".join(rest), room, style, colour)
        else:
            self.text(first, box, style, colour)

    def paragraphs(self, texts: Sequence[str], box: Box, style: Style = BODY, colour: Colour = TEXT) -> None:
        for text in texts:
            self.paragraph(text, box, style, colour)
            box.cut_top(PARAGRAPH_GAP)

    def layer(
        self,
        slot: Hashable,
        key: object,
        box: Box,
        background: Colour,
        paint: Callable[["Canvas"], None],
        throttled: bool = False,
    ) -> None:
        """Draws `paint` in the box, painting it afresh only when `key` is not the one last given for this slot.

        Of the `throttled` layers, only one is painted afresh in a frame. The others wait for later frames.
        """
        rect = self.rect(box)
        cached = self._layers.pop(slot, None)
        if cached is not None and cached.rect == rect and cached.key != key and throttled and self._throttle_spent:
            self.has_stale_layers = True
        elif cached is None or cached.rect != rect or cached.key != key:
            self._throttle_spent |= throttled
            if cached and cached.rect.size == rect.size:
                image = cached.image
            else:
                image = pygame.Surface(rect.size, 0, self.surface)
            image.fill(background)
            paint(Canvas(image, self.scale, (rect.x + self.origin[0], rect.y + self.origin[1])))
            cached = _Layer(key, rect, image)
        self._layers[slot] = cached
        if len(self._layers) > MOST_LAYERS:
            del self._layers[next(iter(self._layers))]  # the one longest unused
        self.surface.blit(cached.image, rect)
