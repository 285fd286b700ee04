"""A test harness for ESP32-S3 firmware. `__init__.pyi` lists what a plug-in or a script imports.

Each name is loaded when it is first used, because every pytest run and `--help` import this module.
"""

import lazy_loader

from nimbus_emu import moved

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
moved.forward_old_names()
