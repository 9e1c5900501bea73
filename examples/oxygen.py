"""Runs the command from Python, and reads its summary and its map.

Usage: python oxygen.py STACK DARK_COUNTS OUT    (needs numpy and tifffile)
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import tifffile

stack, dark_counts, out = sys.argv[1:]

probe = ["--tau0", "637us", "--kq", "381"]  # Use your own probe's constants.
instrument = ["--frequency", "1600Hz", "--phase-offset", "0"]  # Use your own, or --reference.
flags = [*instrument, *probe, "--dark", dark_counts, "--out", out, "--json"]
program = shutil.which("lumitau") or sys.exit("lumitau is not on the path.")
# Warnings and errors go to standard error, which is left on the terminal.
run = subprocess.run([program, "oxygen", stack, *flags], stdout=subprocess.PIPE, check=True)
summary = json.loads(run.stdout)

po2 = tifffile.imread(Path(out) / "po2.tif")  # float32 mmHg, NaN where there is no estimate
height, width = po2.shape
print(f"lumitau {summary['version']}: {width}x{height} pixels, median {np.nanmedian(po2):.1f} mmHg")
