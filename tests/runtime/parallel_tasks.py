"""Functions for `stream`, in a module that worker processes can import."""

import os
import time

import numpy as np

from grouprec_graph.core.errors import NotFoundError
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Ratings, Tables


def tables():
    pairs = np.array([[0, 0, 1], [0, 1, 1]], np.int32)
    return Tables(["a", "b"], ["x", "y"], Ratings(*pairs, np.array([1.0, 2.0, 4.0])), Scale(1, 5))


def describe(graph, task):
    return task, graph.summary.name, graph.summary.total


def whereabouts(graph, task):
    time.sleep(0.02)
    return task, os.getpid(), id(graph)


def fail_elsewhere(graph, home):
    time.sleep(0.02)
    if os.getpid() != home:
        raise NotFoundError('No user "x".')


def die_elsewhere(graph, home):
    time.sleep(0.02)
    if os.getpid() != home:
        os._exit(1)


def slowly(graph, task):
    time.sleep(0.05)
    return describe(graph, task), os.getpid()
