# What gdb needs to know of the firmware on `native`.
set confirm off
set pagination off
set width unlimited
set filename-display absolute
set print frame-arguments scalars
# The port turns these into panics, and stops for the debugger itself.
handle SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGALRM SIGPROF SIGUSR1 nostop noprint pass

define tasks
  frame 0
  set $i = 0
  while nimbus_tasks[$i]
    set $t = nimbus_tasks[$i++]
    printf "\nTask %s:\n", $t->name
    if $t == 'nimbus::posix::(anonymous namespace)::running'
      backtrace
    else
      set $own_pc = $rip
      set $own_sp = $rsp
      set $own_bp = $rbp
      set $rbp = $t->context.uc_mcontext.gregs[10]
      set $rsp = $t->context.uc_mcontext.gregs[15]
      set $rip = $t->context.uc_mcontext.gregs[16]
      backtrace
      set $rip = $own_pc
      set $rsp = $own_sp
      set $rbp = $own_bp
    end
  end
end
document tasks
Show a backtrace of each of the firmware's tasks. It needs an x86-64 host.
end

# A reset ends the process, and the run goes on.
define hook-stop
  if $_thread == 0
    quit
  end
end

continue
backtrace
