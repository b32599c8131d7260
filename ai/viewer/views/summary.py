"""Says which age is on show, and how the learner did in its test at that age."""

from ai.training.plan import Plan
from ai.viewer.story import curves, glossary
from ai.viewer.story.facts import Test, about_measure, age_text, measure_text
from ai.viewer.story.show import Show
from game.core.settings import Settings
from game.options.formatting import label
from game.ui.toolkit.box import Box
from game.ui.toolkit.focus import Ui
from game.ui.toolkit.theme import FAINT, MUTED, RAISED, SERIES, SMALL, TEXT, TITLE

TEST_HEIGHT = 46


def moment_text(show: Show) -> str:
    if show.snapshot is None:
        return ""
    if show.snapshot.steps == 0:
        return "Before any practice"
    return f"After {age_text(show.snapshot.steps)} of practice"


def mode_text(show: Show) -> str:
    if show.mode == "held":
        return "held here"
    if show.is_earlier:
        return "catching up with its training"
    return "the newest" if not show.is_behind else "the newest when this game began"


def _draw_endings(ui: Ui, box: Box, settings: Settings, endings: dict[str, float]) -> None:
    canvas = ui.canvas
    ui.explain(box, "How its games ended at this age, over many of them.")
    box.cut_top(8)
    bar = box.cut_top(12, 7)
    canvas.fill(bar, RAISED, 4)
    width = bar.w
    colours = {ending: SERIES[curves.ending_slot(settings, ending)] for ending in endings}
    for ending, share in endings.items():
        if share > 0:
            canvas.fill(bar.cut_left(min(width * share, bar.w)).inset(0.75, 0), colours[ending], 3)
    for ending in sorted(endings, key=lambda ending: -endings[ending]):
        words = f"{glossary.ending_name(ending)} {endings[ending]:.0%}"
        if endings[ending] < 0.005 or canvas.width(words, SMALL) + 12 > box.w:
            break
        canvas.dot(box.cut_left(8, 4).centre, 4, colours[ending])
        box.cut_left(canvas.text(words, box, SMALL, MUTED), 10)


def draw_test(ui: Ui, box: Box, plan: Plan, test: Test | None) -> None:
    canvas = ui.canvas
    settings = plan.settings
    if test is None:
        canvas.text("It has had no test at this age.", box, SMALL, FAINT)
        return
    for measure in settings.measures[:2]:
        if measure in test.measures:
            place = box.cut_left(80, 6)
            ui.explain(place, about_measure(plan, measure))
            canvas.text(measure_text(measure, test.measures[measure]), place.cut_top(27), TITLE._replace(size=22), TEXT)
            name = f"mean {label(measure)}" if measure == settings.score else label(measure)
            canvas.text(name, place, SMALL, MUTED)
    if test.endings:
        _draw_endings(ui, box, settings, test.endings)
