from hypothesis import given
from hypothesis import strategies as st

from game.options.errors import UserError
from game.storage.folders import ROOT
from game.storage.names import file_name


@given(st.text())
def test_any_text_is_either_a_safe_file_name_or_refused(text):
    try:
        name = file_name(text)
    except UserError:
        return
    assert (ROOT / name).parent == ROOT
    assert (ROOT / name).name == name
    assert not name.startswith(".")
