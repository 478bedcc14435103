"""Functions for `stream`, in a module that worker processes can import."""

import os
import time

from grouprec_graph.core.errors import NotFoundError


def build():
    return ["the data"]


def describe(data, task):
    return task, *data


def whereabouts(data, task):
    time.sleep(0.02)
    return task, os.getpid(), id(data)


def fail_elsewhere(data, home):
    time.sleep(0.02)
    if os.getpid() != home:
        raise NotFoundError('No user "x".')


def die_elsewhere(data, home):
    time.sleep(0.02)
    if os.getpid() != home:
        os._exit(1)


def slowly(data, task):
    time.sleep(0.05)
    return describe(data, task), os.getpid()


def note(folder, task):
    (folder / str(task)).touch()
    if task == 40:
        raise NotFoundError("No task 40.")
    return task
