"""Work for background tasks, in a module that another process can import."""

import os
import threading

from spatialkg.errors import InputError


def endless(send):
    send("first")
    threading.Event().wait()


def refusing(send):
    raise InputError("no good")


def dying(send):
    os._exit(1)


def hanging(marker):
    marker.with_suffix(".draft").write_text(str(os.getpid()))
    marker.with_suffix(".draft").rename(marker)
    threading.Event().wait()
