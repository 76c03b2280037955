"""The seccomp filter that both sandboxes load. A call that is not listed here does not exist.

Left out on purpose: sockets, shared memory, keyrings, links, changes to a file's mode, times or attributes,
leaving the process group, and anything that acts on another process. Each would reach outside, or carry
something from one fold to the next.
"""

import errno
import fcntl
import socket
import tempfile
import termios
from functools import cache

ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    open openat creat close close_range dup dup2 dup3 pipe pipe2 flock fsync fdatasync ftruncate fadvise64
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    umask brk mmap munmap mremap mprotect madvise msync membarrier mbind get_mempolicy
    execve execveat exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq
    futex futex_waitv sched_yield sched_getaffinity sched_getparam sched_getscheduler getcpu getpriority
    sched_get_priority_max sched_get_priority_min
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer timer_create timer_settime timer_gettime timer_delete
    timerfd_create timerfd_settime nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd eventfd2
    sendmsg recvmsg sendto recvfrom shutdown getsockname getsockopt
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    getrlimit setrlimit times getrusage getrandom sysinfo uname
"""
SIGNALLING = ("kill", "tkill", "tgkill")
ASKING_FIRST = ("clone", "fork", "vfork")  # clone3 hides its flags from the filter; libc does without it.
PR_SET_NAME, PR_GET_NAME = 15, 16
SOCKET_TYPE_MASK = 0xF


def _narrowed() -> dict[str, tuple[int, list[int]]]:
    """Calls that are allowed with certain values of one argument: its position, and those values.

    A function, since other systems lack some of these names.
    """
    return {
        "prlimit64": (0, [0]),
        "sched_setaffinity": (0, [0]),
        "prctl": (0, [PR_SET_NAME, PR_GET_NAME]),
        "ioctl": (1, [termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX, termios.TCGETS]),
        "fcntl": (
            1,
            [
                *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD),
                *(fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
            ],
        ),
    }


@cache
def compiled(*, signals: bool) -> dict[str, str | int]:
    """The filter, and the numbers of some calls. ``signals`` if they cannot leave the fold."""
    import pyseccomp as seccomp  # Only Linux has it.

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def add(action: int, name: str, *conditions: object) -> None:
        if (number := seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)) >= 0:  # Else not on this processor.
            rules.add_rule(action, number, *conditions)

    for name in (*ALLOWED.split(), *(SIGNALLING if signals else ())):
        add(seccomp.ALLOW, name)
    for name, (position, values) in _narrowed().items():
        for value in values:
            add(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.EQ, value))
    # A pair of datagram sockets could send to any address.
    add(seccomp.ALLOW, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, SOCKET_TYPE_MASK, socket.SOCK_STREAM))
    add(seccomp.ERRNO(errno.EACCES), "socket")
    for name in ASKING_FIRST:
        add(seccomp.NOTIFY, name)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        program = file.read().hex()
    numbers = {
        f"{name}_call": seccomp.resolve_syscall(seccomp.Arch.NATIVE, name)
        for name in ("seccomp", "clone", "pidfd_open")
    }
    return {"filter": program, **numbers}
