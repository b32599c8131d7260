"""What goes through a bot's pipes. All of it is plain data, since its process keeps our modules out of sight.

A request is one pickle, and a line of JSON is a list of replies. The first request sets the process up. Then:

- `load` runs the file once more. The reply has the new `instance`'s number and what the file declares.
- `turns` is a list. Each has an `instance`, what its `act` takes, and a `seed` if its game has just begun. Each gets a
  reply of its own, with an `action`.

Any reply may hold a `fault` instead, or the process's `death`.
"""

from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Send = Callable[[list[Message]], None]
