import socket
import subprocess
import sys
from contextlib import ExitStack

SCENARIO = """
device: {options: {atomic_saves: false}, memories: [The kettle is teal]}
steps:
  - mcp: {tool: memory.write, args: {content: The ladder is in the garage}}
"""
# execnet's own server, on a socket that is listening already.
WORKER = """
import socket, sys
from execnet.script import socketserver
from execnet.gateway_base import get_execmodel
socketserver.execmodel = get_execmodel("main_thread_only")
socketserver.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)
"""


def start_worker(cleanup, folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, "-c", WORKER, str(server.fileno())]
        worker = cleanup.enter_context(
            subprocess.Popen(command, pass_fds=[server.fileno()], cwd=folder)
        )
        cleanup.callback(worker.kill)
        return f"socket=127.0.0.1:{server.getsockname()[1]}//chdir={folder}"


def test_a_sweep_is_spread_over_two_workers_that_are_reached_by_socket(pytester, backends):
    pytester.makefile(".yaml", facts=SCENARIO)
    with ExitStack() as cleanup:
        workers = [f"--tx={start_worker(cleanup, pytester.path)}" for _ in range(2)]
        result = pytester.runpytest_subprocess(
            "--nimbus-sweep=power", "--nimbus-target=native", "--dist=load", "-v", *workers
        )
    outcomes = result.parseoutcomes()
    assert outcomes["failed"] >= 1
    assert outcomes["passed"] >= 5
    for worker in ("gw0", "gw1"):
        result.stdout.fnmatch_lines([f"*{worker}* PASSED facts.yaml::facts[[]*:write:*"])
    result.stdout.fnmatch_lines(
        ['fact "The kettle is teal" is lost', "nimbus-emu sweep power * --at 1:*"]
    )


def test_a_sweep_with_nothing_to_try_is_an_error(pytester):
    pytester.makepyfile("def test_other(): pass")
    assert pytester.runpytest_subprocess("--nimbus-sweep=power").ret == 4


def test_strict_fails_a_scenario_on_its_warnings(pytester):
    pytester.makefile(".yaml", idle="steps:\n  - serial: {send: PING}\n  - card: insert")
    pytester.runpytest_subprocess().stdout.fnmatch_lines(["*changes nothing*", "*1 passed*"])
    pytester.runpytest_subprocess("--nimbus-strict").assert_outcomes(failed=1)
