import os
import re
import shutil
import time

from game.core import kernel
from game.storage.folders import ROOT


def test_the_kernel_cache_changes_with_any_rule_or_constant_but_not_with_a_screen(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "game", tmp_path / "game", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(kernel, "ROOT", tmp_path)
    for name, matters in (("bomberman/bombs.py", True), ("snake/state.py", True), ("ui/screens/home.py", False)):
        before = kernel.sources_key()
        with (tmp_path / "game" / name).open("a") as file:
            file.write("# edited\n")
        assert (kernel.sources_key() != before) == matters
    assert not kernel.CACHE.is_relative_to(ROOT)


def test_kernels_that_have_not_been_used_for_a_month_are_cleared_away(tmp_path):
    for name, days in (("old", 31), ("recent", 29), ("ours", 40)):
        kernel.claim_cache(tmp_path / name)
        os.utime(tmp_path / name / "used", (0, time.time() - days * 86_400))
    assert kernel.claim_cache(tmp_path / "ours")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["ours", "recent"]


def test_every_file_with_a_kernel_is_in_the_caches_key():
    keyed = {path for pattern in kernel.KERNEL_SOURCES for path in ROOT.glob(pattern)}
    sources = [*ROOT.glob("game/**/*.py"), *ROOT.glob("ai/**/*.py")]
    with_kernels = {path for path in sources if re.search(r"^@\w*kernel$", path.read_text("utf-8"), re.MULTILINE)}
    assert len(with_kernels) > 20
    assert with_kernels <= keyed
