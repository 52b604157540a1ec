"""REBOUND's tree code. Arguments: a file of stars at rest, as doubles x, y, z; their softening; the opening angle.

For each line of input it takes a step, and answers with the seconds that took and the first step's median error.
"""

import sys
import time

import numpy
import rebound

DT = 1 / 60
SAMPLES = 1000


def median_error(positions, accelerations, softening):
    errors = []
    for star in range(0, len(positions), len(positions) // SAMPLES):
        offsets = positions - positions[star]
        weights = ((offsets * offsets).sum(axis=1) + softening**2) ** -1.5 / len(positions)
        exact = weights @ offsets
        errors.append(numpy.linalg.norm(accelerations[star] - exact) / numpy.linalg.norm(exact))
    return numpy.median(errors)


def main(path, softening, angle):
    positions = numpy.fromfile(path).reshape(-1, 3)
    simulation = rebound.Simulation()
    simulation.root_size = 4 * abs(positions).max()
    simulation.gravity = "tree"
    simulation.integrator = "leapfrog"
    simulation.opening_angle2 = angle**2
    simulation.softening = softening
    simulation.dt = DT
    for x, y, z in positions:
        simulation.add(m=1 / len(positions), x=x, y=y, z=z)
    simulation.steps(1)
    velocities = numpy.zeros_like(positions)
    simulation.serialize_particle_data(vxvyvz=velocities)
    error = median_error(positions, velocities / DT, softening)
    print(len(positions), flush=True)
    for _ in sys.stdin:
        start = time.perf_counter()
        simulation.steps(1)
        print(time.perf_counter() - start, error, flush=True)


main(sys.argv[1], *map(float, sys.argv[2:]))
