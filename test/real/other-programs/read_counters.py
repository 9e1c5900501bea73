"""Saves the bin, pixel and count of all that is not 0 in each channel, as FILE.CHANNEL.counts."""

import sys
from pathlib import Path

import numpy
import ptufile
import sdtfile


def channels(path):
    if path.suffix == ".sdt":
        yield from enumerate(sdtfile.SdtFile(path).data, 1)
    elif path.suffix == ".phu":
        yield from enumerate(ptufile.PhuFile(path).histograms(), 1)
    else:
        file = ptufile.PtuFile(path)
        if file.is_image:
            # A pixel time of 0 spreads the pixels between each line's markers.
            counts = file.decode_image(frame=-1, pixel_time=0.0)[0]
        else:
            counts = file.decode_histogram()
        for channel in file.active_channels:
            yield channel + 1, counts[..., channel - file.active_channels[0], :]


for path in sorted(Path(sys.argv[1]).iterdir()):
    for channel, counts in channels(path):
        frames = numpy.moveaxis(counts, -1, 0).reshape(counts.shape[-1], -1)
        bins, pixels = numpy.nonzero(frames)
        found = numpy.stack([bins, pixels, frames[bins, pixels]], axis=1)
        found.astype("<u4").tofile(f"{path}.{channel}.counts")
