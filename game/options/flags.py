"""Command-line flags made from `Options`."""

import argparse
import re
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

from game.options.errors import UserError, pick
from game.options.fields import Option, Options, Size, show

NEGATIVE_NUMBER = re.compile(r"-[.,]?\d")


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, with the nearest match for a mistyped word."""

    def __init__(self, command: str, **settings: Any) -> None:
        self.command = command  # as it is typed; `prog` may hold colour codes
        self.commands: dict[str, Parser] = {}
        self.flags: dict[str, argparse.Action] = {}
        settings["prog"] = command
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}. See `{self.command} --help`.")

    def add_command(self, name: str, description: str) -> "Parser":
        if not self.commands:
            self._subcommands = self.add_subparsers(metavar="COMMAND")
        self.commands[name] = self._subcommands.add_parser(
            name, command=f"{self.command} {name}", help=description, description=description
        )
        return self.commands[name]

    def add_argument(self, *names: Any, **settings: Any) -> argparse.Action:
        return self.note_flag(super().add_argument(*names, **settings))

    def note_flag(self, action: argparse.Action) -> argparse.Action:
        self.flags |= dict.fromkeys(action.option_strings, action)
        return action

    def add_list(self, flag: str, metavar: str, **settings: Any) -> None:
        """A flag with one or more values. Repeating it adds to them."""
        self.add_argument(flag, nargs="+", action="extend", default=[], metavar=metavar, **settings)

    def add_option(self, flag: str, option: Option, **settings: Any) -> None:
        settings.setdefault("default", option.default)
        description = option.meaning
        if settings["default"] is not None:
            description += f" ({show(option.default)})"
        metavar = "|".join(option.choices) or "N"
        self.add_argument(flag, metavar=metavar, help=description, action=_ReadOption, const=option, **settings)

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = list(args)
        if not self.commands:
            words = self._normalised(words)
        elif words and not words[0].startswith("-"):
            words[0] = pick(words[0], self.commands, "command")
        return super().parse_known_args(words, namespace)

    def _normalised(self, typed: list[str]) -> list[str]:
        words: list[str] = []
        for index, word in enumerate(typed):
            if word == "--":
                return words + typed[index:]
            if word.startswith("--"):
                flag, equals, value = word.partition("=")
                words.append(pick(flag, self._long_flags(), "flag") + equals + value)
            elif NEGATIVE_NUMBER.match(word) and words and self._takes_one_value(words[-1]):
                words[-1] += f"={word}"  # argparse would take -1e-2 for a flag
            else:
                words.append(word)
        return words

    def _long_flags(self) -> list[str]:
        return [flag for flag in self.flags if flag.startswith("--")]

    def _takes_one_value(self, word: str) -> bool:
        return word in self.flags and self.flags[word].nargs is None


class _ReadOption(argparse.Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        setattr(namespace, self.dest, self.const.read(self.dest, values))


def _argparse_settings(option: Option) -> dict[str, Any]:
    if isinstance(option.default, bool):
        return {"action": argparse.BooleanOptionalAction}
    if option.document:
        return {"metavar": "NAME|FILE"}
    if isinstance(option.default, Size):
        return {"metavar": "WxH"}
    if isinstance(option.default, tuple):
        return {"metavar": "NAME", "nargs": "+", "action": "extend"}
    if isinstance(option.default, str):
        return {"metavar": "|".join(option.choices) or "NAME"}
    return {"metavar": "N"}


def add_flags(parser: Parser, kind: type[Options], owner: str) -> None:
    """A flag that two kinds share is added once, and its help gives each one's default."""
    group = parser.add_argument_group(f"{owner} settings")
    for name, option in kind.options().items():
        flag = flag_of(name)
        default = show(option.default) or "none"
        if shared := parser.flags.get(flag):
            shared.help = f"{str(shared.help).removesuffix(')')}; {owner}: {default})"
            continue
        description = f"{option.meaning} ({default})".replace("%", "%%")
        action = group.add_argument(flag, dest=f"option:{name}", help=description, **_argparse_settings(option))
        parser.note_flag(action)


def typed_options(arguments: argparse.Namespace, kinds: Iterable[type[Options]]) -> dict[str, Any]:
    """The flags of `kinds` that were typed, even at their default values."""
    values = {name: getattr(arguments, f"option:{name}") for kind in kinds for name in kind.options()}
    return {name: value for name, value in values.items() if value is not None}


def given(
    arguments: argparse.Namespace, kinds: Iterable[type[Options]], chosen: type[Options], owner: str
) -> dict[str, Any]:
    """The flags of `kinds` that were typed. One that the chosen kind lacks is refused, not ignored."""
    typed = typed_options(arguments, kinds)
    if strays := sorted(typed.keys() - chosen.options().keys()):
        raise UserError(f"{flag_of(strays[0])} is not a setting of {owner}. See --help for those that are.")
    return typed


def refuse_unused(typed: Iterable[str], reasons: Mapping[str, str]) -> None:
    """A flag does something or is refused. `reasons` says why an option would do nothing."""
    for name in typed:
        if name in reasons:
            raise UserError(f"{flag_of(name)} would do nothing here: {reasons[name].rstrip('.')}.")
