"""Files that another process has open. Windows refuses to read, replace or rename one for as long as that lasts."""

import contextlib
import os
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")
RETRIES = 20 if os.name == "nt" else 0  # elsewhere a refusal is for good
RETRY_SECONDS = 0.05


def retrying(action: Callable[[], Result]) -> Result:
    """The result of `action`, which is tried again for a second while the system refuses it."""
    for _ in range(RETRIES):
        with contextlib.suppress(PermissionError):
            return action()
        time.sleep(RETRY_SECONDS)
    return action()
