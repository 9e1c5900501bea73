"""Reads a photon counter's image into frames: readers.py FILE BINS_SUMMED OUTPUT [as-stored]."""

import json
import sys
import time

import numpy

path, summed, output = sys.argv[1], int(sys.argv[2]), sys.argv[3]


def read():
    if path.endswith(".sdt"):
        import sdtfile

        return sdtfile.SdtFile(path).data[0]
    import ptufile

    with ptufile.PtuFile(path) as file:
        selection = (slice(None, None, -1), Ellipsis, 0, slice(None, None, summed))
        return file.decode_image(selection, dtype="uint32", keepdims=False)


def frames():
    return numpy.ascontiguousarray(numpy.moveaxis(read(), -1, 0))


run = read if len(sys.argv) > 4 else frames
times, end = [], time.perf_counter() + 2
while len(times) < 2 or time.perf_counter() < end:
    start = time.process_time()
    result = run()
    times.append(time.process_time() - start)
if run is frames:
    result.tofile(output)
print(json.dumps({"seconds": min(times)}))
