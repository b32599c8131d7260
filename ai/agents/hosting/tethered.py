"""A child process that cannot outlive this one, even if this one is killed and the child is stuck in compiled code."""

import contextlib
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

if sys.platform == "win32":
    import _winapi
    import ctypes
    import struct

    _APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _EXTENDED_LIMIT_INFORMATION = 9
    _KILL_ON_JOB_CLOSE = 0x2000

    def _tether(pid: int) -> Callable[[], object]:
        """Windows ends a job's processes when its last handle closes."""
        kernel32 = ctypes.WinDLL("kernel32")
        kernel32.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel32.CreateJobObjectW(None, None))
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, on 64 bits
        kernel32.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, limits, len(limits))
        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        kernel32.AssignProcessToJobObject(job, ctypes.c_void_p(process))
        _winapi.CloseHandle(process)
        return lambda: kernel32.CloseHandle(job)

else:
    _APART = {"start_new_session": True}

    def _tether(pid: int) -> Callable[[], object]:
        """A shell waits on a pipe from us, which closes however we end, and then kills the child's group."""
        command = ["/bin/sh", "-c", 'read line; kill -s KILL -- "-$0"', str(pid)]
        guard = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
        )
        return lambda: guard.communicate(b"\n")


class TetheredProcess:
    """Has pipes for its input and output, and does not get the terminal's Ctrl-C."""

    def __init__(self, command: list[str], environment: dict[str, str], **options: Any) -> None:
        self._process = subprocess.Popen(  # type: ignore[call-overload]
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, **options, **_APART
        )
        self.stdin = self._process.stdin
        self.stdout = self._process.stdout
        self._cut_tether = _tether(self._process.pid)
        self._owner = os.getpid()

    def kill(self) -> None:
        """Ends it, and any processes that it started."""
        if os.getpid() != self._owner:  # a user's vector environment may fork us
            return
        self._cut_tether()
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self.stdin.close()
