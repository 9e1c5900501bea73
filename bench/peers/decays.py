"""One exponential on a background for each decay of a table, as a SciPy user would fit them.

Usage: decays.py TABLE.csv LIFETIMES.f64. Only the loop is timed, and not the reading.
"""

import sys

import numpy as np
from scipy.optimize import curve_fit
from timing import report


def decay(time, amplitude, lifetime, background):
    return amplitude * np.exp(-time / lifetime) + background


def main(table_path, lifetimes_path):
    times, *decays = np.loadtxt(table_path, delimiter=",", skiprows=1).T.copy()

    def fit_all():
        return [curve_fit(decay, times, y, p0=(y[0], 30, y[-1]))[0][1] for y in decays]

    np.array(fit_all()).tofile(lifetimes_path)
    report(fit_all, 4)


main(*sys.argv[1:])
