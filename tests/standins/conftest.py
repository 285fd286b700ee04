import threading
import time
from contextlib import closing

import pytest

from nimbus_emu.nimbus.stand_ins import Services
from nimbus_emu.wire.sockets import Reactor
from nimbus_emu.wire.timers import Timers


@pytest.fixture
def services():
    return Services(Timers(lambda: time.monotonic_ns() // 1000), lambda: 1_790_000_000)


@pytest.fixture
def origins(services):
    """The stand-ins over HTTP, with no device among their clients."""
    stop = threading.Event()

    def serve():
        while not stop.is_set():
            reactor.poll(0.005)
            services.context.timers.fire_due()

    with closing(Reactor()) as reactor:
        ports = {name: reactor.listen(services.acceptor(name)) for name in services.handlers}
        thread = threading.Thread(target=serve)
        thread.start()
        yield {name: f"http://127.0.0.1:{port}" for name, port in ports.items()}
        stop.set()
        thread.join()
