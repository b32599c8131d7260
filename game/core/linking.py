"""Compiles an inner kernel only as far as its callers need, which takes a third off the wait on a first start.

Left alone, numba optimises every function and makes machine code of it, then does both again in each of its callers.
This reaches into numba, so pyproject.toml caps its version.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _NoMachineCode:
    def set_env(self, name: str, environment: Any) -> None:
        """Only code that touches Python's objects reads its environment, and inner kernels touch none."""


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        return _NoMachineCode() if self._finalized else self._codegen

    def _optimize_final_module(self) -> None:
        """The kernel that it ends up in does that."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
