"""A replay as an MP4 or a GIF. It needs no display."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import imageio_ffmpeg
import pygame

from game.errors import UserError
from game.files import replacing
from game.match import Match
from game.replay import Replay
from game.ui.canvas import Canvas
from game.ui.stage import Stage
from game.ui.theme import BACK

FORMATS = {".mp4": ((1280, 720), 30), ".gif": ((800, 450), 20)}  # size, frames a second
LONGEST = {".mp4": 600, ".gif": 60}  # seconds; a longer game is sped up to fit
LAST_LOOK = 1.5  # seconds
_GIF_FILTER = "split[a][b];[a]palettegen=stats_mode=diff[p];[b][p]paletteuse=dither=none:diff_mode=rectangle"


def frames(
    replay: Replay, size: tuple[int, int], rate: int, longest: float, on_progress: Callable[[float], None]
) -> Iterator[pygame.Surface]:
    stage, canvas = Stage(Match(replay.setup)), Canvas(pygame.Surface(size), size[0] / 960)
    turns = len(replay.actions)
    pace = max(replay.setup.settings.pace, turns / longest)
    count = round((turns / pace + LAST_LOOK) * rate)
    for frame in range(count):
        on_progress(frame / count)
        stage.now, due = frame / rate, frame / rate * pace
        while stage.match.turn < min(due, turns):
            stage.play(replay.actions[stage.match.turn])
        stage.glide = due - stage.match.turn + 1
        canvas.surface.fill(BACK)
        stage.draw_with_cards(canvas, canvas.box.inset(14))
        yield canvas.surface


def write_frames(path: Path, pictures: Iterable[pygame.Surface], size: tuple[int, int], rate: int) -> None:
    settings: dict[str, Any] = {"codec": "libx264", "output_params": ["-preset", "veryfast"], "quality": 6}
    if path.suffix.lower() == ".gif":
        settings = {
            "codec": "gif",
            "pix_fmt_out": "pal8",
            "output_params": ["-filter_complex", _GIF_FILTER],
            "quality": None,
        }
    with replacing(path) as draft:
        writer = imageio_ffmpeg.write_frames(
            str(draft), size, fps=rate, macro_block_size=2, ffmpeg_log_level="error", **settings
        )
        with contextlib.closing(writer):
            writer.send(None)
            for picture in pictures:
                writer.send(pygame.image.tobytes(picture, "RGB"))


def export_video(replay: Replay, path: Path, on_progress: Callable[[float], None]) -> None:
    try:
        imageio_ffmpeg.get_ffmpeg_exe()
    except RuntimeError as error:  # on a system that imageio-ffmpeg brings no build for
        raise UserError(str(error)) from error
    suffix = path.suffix.lower()
    size, rate = FORMATS[suffix]
    write_frames(path, frames(replay, size, rate, LONGEST[suffix], on_progress), size, rate)
