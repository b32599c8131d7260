"""A replay as an MP4 or a GIF. It needs no display."""

import contextlib
import subprocess
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import imageio_ffmpeg
import pygame

from game.options.errors import UserError
from game.session.match import Match
from game.session.replay import Replay
from game.storage.writing import replacing
from game.ui.board.stage import Stage
from game.ui.toolkit.canvas import Canvas
from game.ui.toolkit.theme import BACK

FORMATS = {".mp4": ((1280, 720), 30), ".gif": ((800, 450), 20)}  # size, frames a second
MAX_SECONDS = {".mp4": 600, ".gif": 60}  # a longer game is sped up to fit
FINAL_PAUSE = 1.5  # seconds
_MP4 = "-c:v libx264 -preset veryfast -crf 20 -pix_fmt yuv420p"
_LOSSLESS = "-c:v libx264rgb -preset ultrafast -qp 0"


def frames(
    replay: Replay, size: tuple[int, int], rate: int, longest: float, on_progress: Callable[[float], None]
) -> Iterator[pygame.Surface]:
    stage = Stage(Match(replay.setup))
    canvas = Canvas(pygame.Surface(size), size[0] / 960)
    turns = len(replay.actions)
    pace = max(replay.setup.settings.pace, turns / longest)
    count = round((turns / pace + FINAL_PAUSE) * rate)
    for frame in range(count):
        on_progress(frame / count)
        stage.now = frame / rate
        due = frame / rate * pace
        while stage.match.turn < min(due, turns):
            stage.play(replay.actions[stage.match.turn])
        stage.glide = due - stage.match.turn + 1
        canvas.surface.fill(BACK)
        stage.draw_with_cards(canvas, canvas.box.inset(14))
        yield canvas.surface


def _ffmpeg(arguments: Sequence[object], frames: Iterable[bytes] = ()) -> None:
    """Raises `OSError` with ffmpeg's own reason, such as a full disk."""
    try:
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-loglevel", "error", "-xerror", *map(str, arguments)]
    except RuntimeError as error:  # on a system that imageio-ffmpeg brings no build for
        raise UserError(str(error)) from error
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin
        with contextlib.suppress(BrokenPipeError):
            process.stdin.writelines(frames)
        errors = process.communicate()[1].decode(errors="replace").splitlines()
    if process.returncode:
        raise OSError(f"ffmpeg failed: {errors[0].rpartition('] ')[2] if errors else process.returncode}")


def write_frames(path: Path, pictures: Iterable[pygame.Surface], size: tuple[int, int], rate: int) -> None:
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", rate, "-i", "-"]
    pixels = (pygame.image.tobytes(picture, "RGB") for picture in pictures)
    with replacing(path) as draft:
        if path.suffix.lower() == ".mp4":
            _ffmpeg([*source, *_MP4.split(), draft], pixels)
        else:  # a palette needs all the frames first, and they would not fit in memory
            lossless = draft.with_name("lossless.mkv")
            palette = draft.with_name("palette.png")
            _ffmpeg([*source, *_LOSSLESS.split(), lossless], pixels)
            _ffmpeg(["-i", lossless, "-vf", "palettegen=stats_mode=diff", palette])
            _ffmpeg(["-i", lossless, "-i", palette, "-lavfi", "paletteuse=dither=none:diff_mode=rectangle", draft])


def export_video(replay: Replay, path: Path, on_progress: Callable[[float], None]) -> None:
    suffix = path.suffix.lower()
    size, rate = FORMATS[suffix]
    write_frames(path, frames(replay, size, rate, MAX_SECONDS[suffix], on_progress), size, rate)
