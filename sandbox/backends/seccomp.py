"""The system calls that a bot may make under bubblewrap, which has no policy of its own.

Besides narrowing the kernel's surface, the list closes each way to use memory or CPU time that
/proc would not show: memory files, System V objects, shared anonymous pages, unreaped children.
"""

import ctypes
import errno
import mmap
import os
import signal
from collections.abc import Callable
from typing import BinaryIO

from sandbox.errors import HostError

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    open openat creat close close_range dup dup2 dup3 fcntl flock ioctl pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat listxattr llistxattr getxattr
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    chmod fchmod fchmodat umask utime utimes utimensat truncate ftruncate fallocate
    fsync fdatasync fadvise64 copy_file_range
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 socketpair sendto recvfrom recvmsg shutdown getsockname
    getpeername getsockopt
    brk munmap mremap mprotect madvise msync mbind membarrier
    fork vfork execve exit exit_group wait4 waitid kill tkill tgkill setsid setpgid
    futex set_tid_address set_robust_list rseq arch_prctl restart_syscall
    rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    pause alarm getitimer setitimer nanosleep clock_nanosleep
    time times gettimeofday clock_gettime clock_getres getrusage getrlimit setrlimit prlimit64
    getpid getppid gettid getpgid getpgrp getsid getuid geteuid getgid getegid getgroups
    getresuid getresgid getpriority getcpu getrandom uname sysinfo
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min
""".split()  # noqa: SIM905

_ALLOW = 0x7FFF0000
_ERRNO = 0x00050000
_EQUAL, _MASKED_EQUAL = 4, 7
_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000


class _Condition(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("comparison", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


_ALLOWED_IF = (
    ("clone", _Condition(0, _MASKED_EQUAL, _NEW_NAMESPACES | _CLONE_PARENT, 0)),
    ("mmap", _Condition(3, _MASKED_EQUAL, mmap.MAP_SHARED, 0)),
    ("mmap", _Condition(3, _MASKED_EQUAL, mmap.MAP_ANONYMOUS, 0)),
    # The kernel forgets the CPU time of children whose parent ignores SIGCHLD.
    # Other signals are named one by one, as "not SIGCHLD" would pass it with high bits set.
    *(("rt_sigaction", _Condition(0, _EQUAL, n)) for n in range(1, 65) if n != signal.SIGCHLD),
    ("rt_sigaction", _Condition(1, _EQUAL, 0)),
)


def compile_filter() -> bytes:
    """The policy as a BPF program for this machine. Every other call fails with ENOSYS."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError as error:
        raise HostError(
            "bubblewrap needs libseccomp. Run: sudo apt-get install libseccomp2"
        ) from error
    library.seccomp_init.restype = ctypes.c_void_p
    # ENOSYS, as that is what makes the C library fall back from clone3 to clone.
    policy = ctypes.c_void_p(library.seccomp_init(_ERRNO | errno.ENOSYS))

    def allow(name: str, *conditions: _Condition) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # Not every processor has every call.
            array = (_Condition * len(conditions))(*conditions)
            _check(library.seccomp_rule_add_array(policy, _ALLOW, number, len(array), array))

    try:
        for name in _ALLOWED:
            allow(name)
        for name, condition in _ALLOWED_IF:
            allow(name, condition)
        with pipe_holding(lambda sink: _check(library.seccomp_export_bpf(policy, sink))) as program:
            return program.read()
    finally:
        library.seccomp_release(policy)


def pipe_holding(write: Callable[[int], object]) -> BinaryIO:
    """A stream of the few kibibytes that `write` puts into a descriptor.

    A file would need room on a disk, and many builds of Python have no `os.memfd_create`.
    """
    source, sink = os.pipe()
    try:
        write(sink)
    finally:
        os.close(sink)
    return os.fdopen(source, "rb")


def _check(result: int) -> None:
    if result < 0:
        raise HostError(f"libseccomp refused the policy: {os.strerror(-result)}. Upgrade it.")
