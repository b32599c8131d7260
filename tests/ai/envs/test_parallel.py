import warnings

import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from ai.envs import bomberman_parallel_env


@pytest.mark.parametrize("rules", ["thesis", "arcade"])
def test_pettingzoos_checkers_pass_without_warnings(rules):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(bomberman_parallel_env(rules=rules), num_cycles=1000)
        parallel_seed_test(lambda: bomberman_parallel_env(rules=rules))
