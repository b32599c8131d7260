"""What the first match of a ladder tells a newcomer, one thing at a time."""

from game.session.match import Match

MOVES = ("up", "left", "down", "right")
# Each is shown until the person has made that move or caused that event, in a game that has it.
LESSONS = {
    "move": "{move}: move. Try it!",
    "bomb": "Stand next to a crate, then {bomb} drops a bomb.",
    "crate": "Get round a corner! The blast will fill the marked tiles.",
    "item": "Well done. Break more crates, and pick up a power-up.",
    "apple": "You never stop, and walls kill. Steer to an apple to grow.",
}
LAST_LESSON = "Now find your rival, and leave it no way out."


class Coach:
    def __init__(self, match: Match, player: int) -> None:
        self.match = match
        self.player = player
        known = ("move", *match.settings.actions, *match.settings.events)
        self._to_learn = [topic for topic in LESSONS if topic in known]

    def notice(self, action: int) -> None:
        """After a turn in which the person took this action."""
        name = self.match.settings.actions[action]
        done = "move" if name in MOVES else name
        self._to_learn = [
            topic for topic in self._to_learn if topic != done and not self.match.last_events(self.player, topic)
        ]

    def advice(self, controls: dict[str, str]) -> str:
        """`controls` names what to press."""
        if not self._to_learn:
            return LAST_LESSON
        return LESSONS[self._to_learn[0]].format_map(controls)
