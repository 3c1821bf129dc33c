"""Makes the exit status of a helper in Python tell the truth. Python imports this as it starts.

Left alone, a program ends with status 0 after a traceback or a `sys.exit(1)` in a thread, and with
status 1, which is a checker's WA, after a traceback in its main thread.
"""

import os
import sys
import threading

CRASHED = 101


def end(status):
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)


def crash(kind, error, traceback):
    sys.__excepthook__(kind, error, traceback)
    end(CRASHED)


def end_of_thread(hook):
    if not issubclass(hook.exc_type, SystemExit):
        crash(hook.exc_type, hook.exc_value, hook.exc_traceback)
    status = hook.exc_value.code
    if status is None or status == 0:
        return
    if not isinstance(status, int):
        sys.stderr.write("%s\n" % (status,))
        status = 1
    end(status)


sys.excepthook = crash
threading.excepthook = end_of_thread

# The system may have a module of this name too, which this one hides.
sys.path.remove(os.path.dirname(__file__))
this_module = sys.modules.pop(__name__)
try:
    import sitecustomize
except ImportError:
    sys.modules[__name__] = this_module
