"""Compiles the rules and hot loops with numba, and keeps the compiled code fresh."""

import atexit
import contextlib
import hashlib
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.core.compiler_lock import global_compiler_lock

from game.core.linking import LinkOnlyCompiler
from game.storage.folders import ROOT

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Record: TypeAlias = Any  # one element of an array with named fields, as Python code sees it
Function = TypeVar("Function", bound=Callable[..., Any])
# Kernels, and the constants that they read, must be in these files.
KERNEL_SOURCES = (
    "game/core/kernel.py", "game/core/linking.py", "game/core/records.py",
    "game/core/bits.py", "game/core/events.py", "game/core/rng.py",
    "game/bomberman/**/*.py", "game/snake/**/*.py", "assets/noise.npy",
    "ai/agents/sampling.py", "ai/learners/qlearning/*.py", "ai/learners/ppo/sparse.py",
)  # fmt: skip


def sources_key() -> str:
    """Changes with any file that a kernel may be built from; numba itself watches only the calling kernel's file."""
    digest = hashlib.sha256(f"{numba.__version__} {np.__version__}".encode())
    for path in sorted(path for pattern in KERNEL_SOURCES for path in ROOT.glob(pattern)):
        if path.name not in ("drawing.py", "public.py"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


CACHE = Path(os.environ.get("FUSEFANG_CACHE") or platformdirs.user_cache_dir("fusefang", appauthor=False))
UNUSED_DAYS = 30  # after which another version's kernels are deleted


def claim_cache(folder: Path) -> bool:
    """Marks the folder as in use and clears out old ones. Returns whether kernels can be kept there."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "used").touch()
    except OSError:
        return False
    for mark in folder.parent.glob("*/used"):
        with contextlib.suppress(OSError):
            if time.time() - mark.stat().st_mtime > UNUSED_DAYS * 86_400:
                shutil.rmtree(mark.parent)
    return os.access(folder, os.W_OK)


_FOLDER = CACHE / "kernels" / sources_key()
_FOLDER_LOCK = threading.Lock()  # the window imports kernels on several threads
# LLVM aborts if the process ends while a background thread is compiling, so the exit waits for that kernel.
atexit.register(global_compiler_lock.acquire)


@contextlib.contextmanager
def _caching_in_our_folder() -> Iterator[None]:
    """numba reads the folder as it decorates, so other users of numba in this process keep their own."""
    with _FOLDER_LOCK:
        theirs = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(_FOLDER)
        try:
            yield
        finally:
            numba.config.CACHE_DIR = theirs


def _widened(kind: Any) -> Any:
    return numba.int64 if isinstance(kind, numba.types.Integer) and kind.signed else numba.types.unliteral(kind)


def _compiler(**flags: Any) -> Callable[[Function], Function]:
    def compile_(function: Function) -> Function:
        with _caching_in_our_folder():
            compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **flags)(function)
        # Left alone, numba compiles a function again for every constant and every width of integer passed to it.
        template = compiled.get_call_template
        compiled.get_call_template = lambda args, named: template(tuple(map(_widened, args)), named)
        return cast(Function, compiled)

    return compile_


# Called from Python, and lets other threads run. Without our folder numba would cache in one of its own, and go stale.
_OUTER = {"cache": claim_cache(_FOLDER), "nogil": True}
kernel = _compiler(**_OUTER, _nrt=True)
# The same, for one that makes no arrays. That spares it counting references to them, at each call and each slice.
in_place_kernel = _compiler(**_OUTER, _nrt=False)
# Called by other kernels alone. It cannot make arrays either.
_INNER = {"no_cpython_wrapper": True, "_nrt": False}
_LINKED = {**_INNER, "pipeline_class": LinkOnlyCompiler}
inner_kernel = _compiler(**_LINKED, forceinline=True)
# A large inner kernel with several callers: a copy in each would only slow compiling.
shared_kernel = _compiler(**_LINKED)
# An inner kernel that mostly calls large ones. It is pasted into its caller, or they would all be optimised once more.
pasted_kernel = _compiler(**_LINKED, inline="always")
# An inner kernel that may reorder float arithmetic so that it vectorises. Never for rules. It is optimised by itself,
# so that its rounding does not depend on its callers.
vector_kernel = _compiler(**_INNER, forceinline=True, fastmath={"reassoc", "contract", "arcp", "nsz", "afn"})
