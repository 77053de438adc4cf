"""Starts a program so that it can be ended with all of its children, and ends with scalesling at the latest."""

import ctypes
import os
import signal
import struct
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

if sys.platform == "win32":
    _CREATE_SUSPENDED, _KILL_ON_JOB_CLOSE, _EXTENDED_LIMITS = 0x4, 0x2000, 9
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = ctypes.c_void_p

    class ProcessGroup:
        """A job object. Windows ends every process in it when its handle is closed, as it is when we end."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            # It starts suspended, so that it can have no child before it is in the job.
            flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            self.leader: subprocess.Popen[bytes] = subprocess.Popen(command, creationflags=flags, **options)
            handle = ctypes.c_void_p(int(self.leader._handle))  # type: ignore[attr-defined]
            self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, in which only LimitFlags is set.
            limits = struct.pack("qqINNINII0q6Q4N", 0, 0, _KILL_ON_JOB_CLOSE, *[0] * 16)
            _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, len(limits))
            _kernel.AssignProcessToJobObject(self._job, handle)
            ctypes.WinDLL("ntdll").NtResumeProcess(handle)

        def kill(self) -> None:
            if self._job:
                _kernel.TerminateJobObject(self._job, 1)
                _kernel.CloseHandle(self._job)
                self._job = ctypes.c_void_p()
            with suppress(OSError):
                self.leader.kill()

else:
    # Looked up now: after a fork, another thread may hold the lock that a lookup needs.
    _PRCTL: Any = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
    _SET_PARENT_DEATH_SIGNAL = 1

    class ProcessGroup:
        """A POSIX process group. On Linux, the kernel also kills its leader if we are killed outright."""

        def __init__(self, command: Sequence[str], **options: Any) -> None:
            before_start = (lambda: _PRCTL(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)) if _PRCTL else None
            self.leader: subprocess.Popen[bytes] = subprocess.Popen(
                command, start_new_session=True, preexec_fn=before_start, **options
            )

        def kill(self) -> None:
            with suppress(OSError):
                os.killpg(self.leader.pid, signal.SIGKILL)
