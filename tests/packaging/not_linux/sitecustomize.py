"""On PYTHONPATH, this takes from each Python process what Windows or macOS does not have."""

import multiprocessing
import os
import select
import signal
import socket
import sys
import time

MODULES = "fcntl grp pty pwd readline resource syslog termios tty"
# Not getuid or uname: libraries call them after asking sys.platform, which still says Linux.
NAMES = {
    os: "fork forkpty getpgid killpg memfd_create mkfifo openpty pipe2 "
    "posix_fallocate pread pwrite sched_getaffinity sched_setaffinity setsid sysconf wait4 "
    "O_DIRECT SEEK_DATA SEEK_HOLE",
    select: "epoll poll",
    signal: "alarm pause setitimer SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGPROF SIGQUIT "
    "SIGSTOP SIGUSR1 SIGUSR2 SIGVTALRM SIGWINCH",
    socket: "MSG_DONTWAIT MSG_NOSIGNAL TCP_CORK TCP_QUICKACK",
    time: "clock_gettime tzset",
}

multiprocessing.set_start_method("spawn")
sys.modules.update(dict.fromkeys(MODULES.split()))
for module, names in NAMES.items():
    for name in names.split():
        vars(module).pop(name, None)
