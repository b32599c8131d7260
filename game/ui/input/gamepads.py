"""Gamepads, as named presses and releases. The left stick acts as the cross, and the right one moves the pointer."""

import pygame
from pygame._sdl2 import controller

PAD = pygame.event.custom_type()  # with `pad` (0 for the first plugged in), `name`, `down` and `repeated`
BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up", pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left", pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
    pygame.CONTROLLER_BUTTON_A: "A", pygame.CONTROLLER_BUTTON_B: "B",
    pygame.CONTROLLER_BUTTON_X: "X", pygame.CONTROLLER_BUTTON_Y: "Y",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "LB", pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "RB",
    pygame.CONTROLLER_BUTTON_START: "Start", pygame.CONTROLLER_BUTTON_BACK: "Y",
}  # fmt: skip
AXES = {
    pygame.CONTROLLER_AXIS_LEFTX: ("left", "right"),
    pygame.CONTROLLER_AXIS_LEFTY: ("up", "down"),
    pygame.CONTROLLER_AXIS_RIGHTX: ("point left", "point right"),
    pygame.CONTROLLER_AXIS_RIGHTY: ("point up", "point down"),
}
PUSHED = 18_000  # apart, so that a stick resting on the edge does not chatter
RELEASED = 12_000
REPEAT_AFTER = 0.35  # seconds, for keys too
REPEAT_EVERY = 0.05


class Gamepads:
    def __init__(self) -> None:
        controller.init()
        self._open: dict[int, controller.Controller] = {}
        self._places: list[int | None] = []  # a pad that is pulled out leaves its place for the next one plugged in
        self._stick_directions: dict[tuple[int, int], str | None] = {}
        self._held: dict[tuple[int, str], float] = {}  # by place and name, the seconds until it repeats

    def _place(self, instance: int) -> int:
        if instance not in self._places:
            if None not in self._places:
                self._places.append(None)
            self._places[self._places.index(None)] = instance
        return self._places.index(instance)

    def _change(self, instance: int, name: str, down: bool) -> pygame.Event:
        place = self._place(instance)
        self._held.pop((place, name), None)
        if down:
            self._held[place, name] = REPEAT_AFTER
        return pygame.Event(PAD, pad=place, name=name, down=down, repeated=False)

    def translate(self, event: pygame.Event) -> list[pygame.Event]:
        """Any other event comes back as it is."""
        changes: list[tuple[str | None, bool]] = []
        if event.type == pygame.CONTROLLERDEVICEADDED and controller.is_controller(event.device_index):
            pad = controller.Controller(event.device_index)
            instance = pad.as_joystick().get_instance_id()
            self._open[instance] = pad
            self._place(instance)
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            self._open.pop(event.instance_id, None)
            self._places[self._place(event.instance_id)] = None
            return [event]
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            changes = [(BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN)]
        elif event.type != pygame.CONTROLLERAXISMOTION:
            return [event]
        elif event.axis in AXES:
            was = self._stick_directions.get((event.instance_id, event.axis))
            side = AXES[event.axis][event.value > 0]
            now = side if abs(event.value) > (RELEASED if was == side else PUSHED) else None
            self._stick_directions[event.instance_id, event.axis] = now
            if now != was:
                changes = [(was, False), (now, True)]
        return [self._change(event.instance_id, name, down) for name, down in changes if name]

    def repeats(self, seconds: float) -> list[pygame.Event]:
        """What is held repeats as a key does."""
        due = [held for held, left in self._held.items() if left <= seconds]
        self._held = {held: REPEAT_EVERY if held in due else left - seconds for held, left in self._held.items()}
        return [pygame.Event(PAD, pad=place, name=name, down=True, repeated=True) for place, name in due]

    def release_all(self) -> None:
        self._held.clear()
