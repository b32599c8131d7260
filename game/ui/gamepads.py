"""Gamepads, as named presses and releases. The stick acts as the cross."""

import pygame
from pygame._sdl2 import controller

PAD = pygame.event.custom_type()  # with `pad` (0 for the first plugged in), `name` and `down`
BUTTONS = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up", pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left", pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
    pygame.CONTROLLER_BUTTON_A: "A", pygame.CONTROLLER_BUTTON_B: "B", pygame.CONTROLLER_BUTTON_Y: "Y",
    pygame.CONTROLLER_BUTTON_START: "Start", pygame.CONTROLLER_BUTTON_BACK: "Y",
}  # fmt: skip
AXES = {pygame.CONTROLLER_AXIS_LEFTX: ("left", "right"), pygame.CONTROLLER_AXIS_LEFTY: ("up", "down")}
PUSHED, RELEASED = 18_000, 12_000  # apart, so that a stick resting on the edge does not chatter


class Gamepads:
    def __init__(self) -> None:
        controller.init()
        self._open: dict[int, controller.Controller] = {}
        self._places: list[int | None] = []  # a pad that is pulled out leaves its place for the next one plugged in
        self._leaning: dict[tuple[int, int], str | None] = {}

    def _place(self, instance: int) -> int:
        if instance not in self._places:
            if None not in self._places:
                self._places.append(None)
            self._places[self._places.index(None)] = instance
        return self._places.index(instance)

    def translate(self, event: pygame.Event) -> list[pygame.Event]:
        """Any other event comes back as it is."""
        changes: list[tuple[str | None, bool]] = []
        if event.type == pygame.CONTROLLERDEVICEADDED and controller.is_controller(event.device_index):
            pad = controller.Controller(event.device_index)
            self._open[instance := pad.as_joystick().get_instance_id()] = pad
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
            was, side = self._leaning.get((event.instance_id, event.axis)), AXES[event.axis][event.value > 0]
            now = side if abs(event.value) > (RELEASED if was == side else PUSHED) else None
            self._leaning[event.instance_id, event.axis] = now
            changes = [(was, False), (now, True)] if now != was else []
        return [
            pygame.Event(PAD, pad=self._place(event.instance_id), name=name, down=down)
            for name, down in changes
            if name
        ]
