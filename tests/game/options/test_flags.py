from dataclasses import dataclass

import pytest

from game.options.errors import UserError
from game.options.fields import Options, option
from game.options.flags import Parser, add_flags, given


@dataclass(frozen=True)
class Example(Options):
    step_reward: float = option(0.0, "Up to 100% of a reward.", -5000, 5000)
    rivals: tuple[str, ...] = option((), "Names.")
    mask: bool = option(True, "A switch.")


@pytest.fixture
def root():
    parser = Parser("program")
    add_flags(parser.add_command("go", "Goes."), Example, "example")
    return parser


def read(root, line):
    return Example.of(given(root.parse_args(line.split()), [Example], Example, "example"))


@pytest.mark.parametrize(("typed", "value"), [("-1e-2", -0.01), ("-0,5", -0.5), ("-.5E1", -5), ("-1k", -1000)])
def test_a_negative_number_in_any_form_is_a_value_and_not_a_flag(root, typed, value):
    assert read(root, f"go --Step_Reward {typed} --no-mask") == Example(step_reward=value, mask=False)


def test_a_list_that_is_given_twice_keeps_both_halves(root):
    assert read(root, "go --rivals a b --rivals c").rivals == ("a", "b", "c")


def test_a_mistake_names_the_command_without_the_colours_that_argparse_may_give_it(root):
    root.commands["go"].prog = "\x1b[35mprogram go\x1b[0m"
    with pytest.raises(UserError, match="See `program go --help`"):
        read(root, "go --step-reward")


def test_help_shows_a_percent_sign_as_it_is(root):
    assert "100% of" in root.commands["go"].format_help()
