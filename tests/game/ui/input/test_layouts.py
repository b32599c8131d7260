"""Keyboards that are not American."""

import pygame
import pytest

from game.ui.input.events import key_of

from driver import key_event


@pytest.mark.parametrize(
    ("position", "typed", "command"),
    [
        ("b", "и", "B"),  # Russian
        (".", "ю", "."),
        ("s", "σ", "S"),  # Greek
        ("q", ";", "Q"),
        ("t", "", "T"),  # either, while text input is off
        ("q", "a", "A"),  # AZERTY
        ("m", ",", ","),
        (",", ";", "."),
        ("n", "b", "B"),  # Dvorak
        ("q", "'", "'"),
    ],
)
def test_a_command_goes_by_its_latin_letter_or_else_by_position(position, typed, command):
    assert key_of(key_event(pygame.KEYDOWN, position, key=ord(typed or "е"), unicode=typed)) == command


def test_a_letter_with_control_is_no_command():
    assert key_of(key_event(pygame.KEYDOWN, "q", unicode="\x11", mod=pygame.KMOD_LCTRL)) != "Q"


def test_an_input_method_is_on_only_while_there_is_text_to_type(person, monkeypatch):
    switched = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: switched.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: switched.append("off"))
    person.send(pygame.Event(pygame.WINDOWFOCUSGAINED))
    person.press("o")
    assert switched == ["off"]
    for spot, state in (("Your name", "on"), ("spell Your name", "on"), ("Done", "on"), ("key Esc", "off")):
        person.click(spot)
        assert switched[-1] == state, spot
