"""SPlisHSPlasH's DFSPH in the benchmark's dam. Arguments: its steps a second, and its tolerance in percent.

For each line of input it takes a sixtieth of a second, and answers with the seconds that took and the mean compression.
"""

import ctypes
import itertools
import json
import os
import sys
import tempfile
import time

import numpy

# The wheel has a copy of part of OpenGL, and crashes unless the system's is loaded first.
ctypes.CDLL("libGL.so.1", ctypes.RTLD_GLOBAL)
import pysplishsplash as sph

SPACING = 0.05
TANK = [4.0, 3.0, 1.5]
WATER = [1.0, 1.5, 1.5]
FACES = [(1, 2, 4), (1, 4, 3), (5, 7, 8), (5, 8, 6), (1, 5, 6), (1, 6, 2)]
FACES += [(3, 4, 8), (3, 8, 7), (1, 3, 7), (1, 7, 5), (2, 6, 8), (2, 8, 4)]


def write_scene(folder, rate, tolerance):
    with open(f"{folder}/tank.obj", "w") as tank:
        # Its particles rest a whole spacing from a wall, so each wall stands half a spacing farther out.
        sides = [(-SPACING / 2, size + SPACING / 2) for size in TANK]
        tank.writelines("v %g %g %g\n" % corner for corner in itertools.product(*sides))
        tank.writelines("f %d %d %d\n" % face for face in FACES)
    solver = {"minIterations": 2, "maxError": tolerance, "maxErrorV": 0.1, "enableDivergenceSolver": True}
    settings = {"particleRadius": SPACING / 2, "timeStepSize": 1 / rate, "cflMethod": 0, "simulationMethod": 4}
    walls = {"geometryFile": "tank.obj", "isDynamic": False, "isWall": True, "mapInvert": True}
    block = {"denseMode": 0, "start": [-SPACING / 2] * 3, "end": [size + SPACING / 2 for size in WATER]}
    scene = {
        "Configuration": settings | {"boundaryHandlingMethod": 2, "DFSPH": solver},
        "Materials": [{"id": "Fluid", "density0": 1000, "viscosityMethod": 1}],
        "RigidBodies": [walls | {"mapThickness": 0.0, "mapResolution": [30, 24, 14]}],
        "FluidBlocks": [block],
    }
    with open(f"{folder}/dam.json", "w") as file:
        json.dump(scene, file)
    return f"{folder}/dam.json"


def take_turns(water, steps, answers):
    print(water.numActiveParticles(), file=answers)
    for _ in sys.stdin:
        start = time.perf_counter()
        yield from [True] * steps
        seconds = time.perf_counter() - start
        density = numpy.array(water.getFieldBuffer("density"))
        print(seconds, numpy.maximum(density / 1000 - 1, 0).mean(), file=answers)


def main(rate, tolerance):
    # The library logs to standard output.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    with tempfile.TemporaryDirectory() as folder:
        base = sph.Exec.SimulatorBase()
        base.init(sceneFile=write_scene(folder, rate, tolerance), useGui=False, outputDir=folder, useCache=False)
        base.initSimulation()
        turns = take_turns(sph.Simulation.getCurrent().getFluidModel(0), round(rate / 60), answers)
        # The library keeps the loop, and calls back after each of its steps.
        base.addTimeStepCB(lambda: next(turns, None) or base.setValueFloat(base.STOP_AT, 1e-9))
        base.setValueFloat(base.STOP_AT, 1e9)
        base.runSimulation()


main(*map(float, sys.argv[1:]))
