"""Takes the network away from a child process on Linux, with a seccomp filter. That needs no privileges."""

import ctypes
import errno
import platform
import struct
import sys
from collections.abc import Callable

# For each processor: the kernel's name for its calling convention, and its numbers for `socket` and `socketpair`.
_SYSTEM_CALLS = {"x86_64": (0xC000003E, (41, 53)), "aarch64": (0xC00000B7, (198, 199))}
# io_uring can open sockets too. So could the x32 calls, whose numbers start here.
_IO_URING_SETUP, _FIRST_X32_CALL = 425, 0x40000000
_LOAD, _JUMP_IF_EQUAL, _JUMP_IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_NUMBER_AT, _CONVENTION_AT = 0, 4
_SET_SECCOMP, _SET_NO_NEW_PRIVILEGES, _FILTER_MODE = 22, 38, 2


def socket_blocker() -> Callable[[], None] | None:
    """A function for a child process to call before its program starts, or None where there can be none.

    It fails in silence, so the child must check that it cannot open a socket.
    """
    if sys.platform != "linux" or platform.machine() not in _SYSTEM_CALLS:
        return None
    convention, sockets = _SYSTEM_CALLS[platform.machine()]
    refused = [(_JUMP_IF_AT_LEAST, _FIRST_X32_CALL), *((_JUMP_IF_EQUAL, call) for call in (*sockets, _IO_URING_SETUP))]
    # An instruction is a code, how many to skip if its test holds and if it does not, and a value.
    instructions = [
        (_LOAD, 0, 0, _CONVENTION_AT),
        (_JUMP_IF_EQUAL, 0, len(refused) + 2, convention),
        (_LOAD, 0, 0, _NUMBER_AT),
        *((test, len(refused) - rank, 0, call) for rank, (test, call) in enumerate(refused)),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in instructions))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong

    def block() -> None:
        program = struct.pack("HP", len(instructions), ctypes.addressof(code))
        prctl(_SET_NO_NEW_PRIVILEGES, word(1), word(0), word(0), word(0))
        prctl(_SET_SECCOMP, word(_FILTER_MODE), program, word(0), word(0))

    return block
