import re
import shlex

import pytest

from ai.cli.program import build_parser
from game.storage.folders import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language=""):
    return [
        code for kind, code in re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL) if kind == language
    ]


def test_every_command_in_the_manual_is_one_that_the_program_takes():
    lines = [line for page in PAGES for code in blocks(page) for line in code.replace("\\\n", "").splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"(fusefang|\./run|py run)\b", line)]
    assert len(commands) > 30
    for words in commands:
        if words not in (["test"], ["--help"]):
            assert callable(build_parser().parse_args(words).action)


@pytest.mark.parametrize("number", [0, 1])
def test_the_manuals_environment_examples_run(number):
    names = {}
    exec(blocks(ROOT / "docs/agents.md", "python")[number], names)
    assert len(names["observations"]) == (256, 4)[number]


def test_every_link_in_the_manual_leads_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name} links to {target}"
            if anchor:
                titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], anchor


def test_every_source_path_in_the_manual_exists():
    pattern = r"`((?:ai|game|assets|examples|tests|docs)/[a-z_/.]+)`"
    paths = {path for page in PAGES for path in re.findall(pattern, page.read_text("utf-8"))}
    assert len(paths) > 20
    to_be_written = {"ai/learners/hill_climbing.py", "assets/bots/quick/"}
    assert {path for path in paths if not (ROOT / path).exists()} == to_be_written
