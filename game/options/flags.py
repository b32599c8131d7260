"""Command-line flags made from `Options`."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

from game.options.errors import UserError, pick, plain
from game.options.fields import Option, Options, Size, show


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, with the nearest match for a mistyped word."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)
        self.commands: dict[str, Parser] = {}

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}. See `{self.prog} --help`.")

    def add_command(self, name: str, about: str) -> "Parser":
        if not self.commands:
            self._chooser = self.add_subparsers(metavar="COMMAND")
        self.commands[name] = self._chooser.add_parser(name, help=about, description=about)
        return self.commands[name]

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = [self._flag(word) if word.startswith("--") and not self.commands else word for word in args]
        if self.commands and words and not words[0].startswith("-"):
            words[0] = pick(words[0], self.commands, "command")
        return super().parse_known_args(words, namespace)

    def _flag(self, word: str) -> str:
        flag, equals, value = word.partition("=")
        known = {plain(name): name for name in self._option_string_actions if name.startswith("--")}
        return word if flag == "--" else pick(flag, known.values(), "flag") + equals + value

    def add_option(self, flag: str, option: Option, **settings: Any) -> None:
        settings.setdefault("default", option.default)
        shown = "" if settings["default"] is None else f" ({show(option.default)})"
        self.add_argument(
            flag,
            metavar="|".join(option.choices) or "N",
            help=option.meaning + shown,
            action=_Read,
            const=option,
            **settings,
        )


class _Read(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        setattr(namespace, self.dest, self.const.read(self.dest, values))


def add_flags(parser: Parser, kind: type[Options], owner: str) -> None:
    """A flag that two kinds share is added once, and its help gives each one's default."""
    group = parser.add_argument_group(f"{owner} settings")
    for name, option in kind.options().items():
        flag, default = f"--{name.replace('_', '-')}", show(option.default) or "none"
        if shared := parser._option_string_actions.get(flag):
            shared.help = f"{str(shared.help).removesuffix(')')}; {owner}: {default})"
            continue
        shape: dict[str, Any] = {"metavar": "|".join(option.choices) if len(option.choices) > 0 else "N"}
        if isinstance(option.default, bool):
            shape = {"action": argparse.BooleanOptionalAction}
        elif isinstance(option.default, Size):
            shape = {"metavar": "WxH"}
        elif option.default == "":
            shape = {"metavar": "NAME"}
        elif isinstance(option.default, tuple):
            shape = {"metavar": "NAME", "nargs": "+"}
        group.add_argument(flag, dest=f"option:{name}", help=f"{option.meaning} ({default})", **shape)


def given(
    arguments: argparse.Namespace, kinds: Iterable[type[Options]], chosen: type[Options], owner: str
) -> dict[str, Any]:
    """The flags of `kinds` that were typed. One that the chosen kind lacks is refused, not ignored."""
    values = {name: getattr(arguments, f"option:{name}") for kind in kinds for name in kind.options()}
    typed = {name: value for name, value in values.items() if value is not None}
    if strays := sorted(typed.keys() - chosen.options().keys()):
        raise UserError(f"--{strays[0].replace('_', '-')} is not a setting of {owner}. See --help for those that are.")
    return typed
