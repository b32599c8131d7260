"""A draft's reward as a weight for each event, and its senses as a tick for each channel."""

from ai.learners.config import Config
from ai.viewer.draft import Draft
from game.core.encoding import Channel
from game.core.settings import Settings
from game.options.errors import plain
from game.options.fields import show

_SIZES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000)
STOPS = (*(-size for size in reversed(_SIZES)), 0, *_SIZES)  # of a slider, since weights differ by powers of ten
EVENTS = {
    "turn": "Each turn that it begins alive",
    "blocked": "A move into something",
    "crate": "Blowing up a crate",
    "item": "Taking a power-up, in rules that have them",
    "kill": "Knocking out a rival",
    "death": "Dying",
    "win": "Winning the game",
    "step": "A step without food",
    "apple": "Eating an apple",
    "golden": "Eating a golden apple",
}


def _weights(config: Config, settings: Settings) -> dict[str, float]:
    weights = {**settings.rule_set.reward, **config.reward_weights(settings)}
    return dict(zip(settings.events, settings.by_event(weights), strict=True))


def weights(draft: Draft) -> dict[str, float]:
    return _weights(draft.config(), draft.settings)


def usual_weights(draft: Draft) -> dict[str, float]:
    """The rule set's, with any shaping that the learner adds by default."""
    return _weights(draft.config().defaults(draft.settings), draft.settings)


def _set_list(draft: Draft, name: str, entries: list[str]) -> None:
    usual = getattr(draft.config().defaults(draft.settings), name)
    if set(entries) == set(usual):
        draft.changes.pop(name, None)
    else:
        draft.change(name, show(tuple(entries)))


def set_weight(draft: Draft, event: str, weight: float) -> None:
    config = draft.config()
    entries = [entry for entry in config.reward if plain(entry.partition("=")[0]) != event]
    if weight != _weights(config.but(reward=entries), draft.settings)[event]:
        entries.append(f"{event}={show(float(weight))}")
    _set_list(draft, "reward", entries)


def share_of(weight: float) -> float:
    """How far along a slider it lies."""
    nearest = min(STOPS, key=lambda stop: abs(stop - weight))
    return STOPS.index(nearest) / (len(STOPS) - 1)


def weight_at(share: float) -> float:
    return STOPS[round(share * (len(STOPS) - 1))]


def stepped(weight: float, step: int) -> float:
    """The next stop up or down."""
    if step > 0:
        return min((stop for stop in STOPS if stop > weight), default=weight)
    return max((stop for stop in STOPS if stop < weight), default=weight)


def channels(draft: Draft) -> tuple[Channel, ...]:
    return draft.settings.encoding(draft.config().encoding).channels


def hidden(draft: Draft) -> tuple[str, ...]:
    config = draft.config()
    return draft.settings.encoding(config.encoding, config.hide).hidden


def toggle(draft: Draft, channel: str) -> None:
    now = set(hidden(draft)) ^ {channel}
    _set_list(draft, "hide", [known.name for known in channels(draft) if known.name in now])


def reset(draft: Draft) -> None:
    draft.changes.pop("reward", None)
    draft.changes.pop("hide", None)


def is_changed(draft: Draft) -> bool:
    return bool(draft.changes.get("hide")) or "reward" in draft.changes
