"""Writes a photon counter's file, and times sdtfile or ptufile on it.

    counters.py write FILE SIDE PHOTONS COPIES   an SDT file is compressed if COPIES is 0
    counters.py read FILE [RESULT]               with RESULT, as frames of rows, which it saves
"""

import io
import struct
import sys
import zipfile

import numpy as np

from timing import report

BINS = 256
PERIOD = 12.5e-9


def scene(side, photons):
    decay = np.exp(-np.arange(BINS) / 50)
    mean = photons * decay / decay.sum()
    random = np.random.default_rng(1)
    return np.array([random.poisson(mean, (side, BINS)).astype("<u2") for _ in range(side)])


def write_sdt(path, counts, is_compressed):
    from sdtfile.sdtfile import MEASURE_INFO

    info = b"*IDENTIFICATION\r\n  ID : \x04SPC FCS Data File\x04\r\n*END\r\n"
    measurement = np.zeros(1, MEASURE_INFO)
    measurement["tac_r"], measurement["tac_g"], measurement["adc_re"] = PERIOD, 1, BINS
    measurement["image_y"], measurement["image_x"] = counts.shape[:2]
    data = counts.tobytes()
    if is_compressed:
        with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
            file.writestr("data_block", data)
        data = archive.getvalue()
    described = 42 + len(info)
    block = described + 512
    fields = (0x28F, 42, len(info), 0, 0, block, 1, counts.nbytes, described, 1, 512, 0x5555, 1, 0, 0)
    kind = 0x1069 if is_compressed else 0x69
    start = block + 22
    with open(path, "wb") as file:
        file.write(struct.pack("<hihiHihIihhHIHH", *fields) + info + measurement.tobytes()[:512])
        file.write(struct.pack("<BBIIHhII", 0, 0, start, start + len(data), kind, 0, 1, counts.nbytes))
        file.write(data)


def write_ptu(path, counts, scans):
    import ptufile

    ptufile.imwrite(path, counts, PERIOD, PERIOD / BINS, 1024 * PERIOD)
    with ptufile.PtuFile(path) as file:
        offset = file.record_offset
    with open(path, "r+b") as file:
        header, records = file.read(offset), file.read()
        # An overflow of the pulses' counter keeps each copy later than the last.
        records += struct.pack("<I", 0xF0000000)
        file.seek(header.index(b"TTResult_NumberOfRecords") + 40)
        file.write(struct.pack("<q", scans * len(records) // 4))
        file.seek(offset)
        for _ in range(scans):
            file.write(records)


def read(path):
    if path.endswith(".sdt"):
        from sdtfile import SdtFile

        with SdtFile(path) as file:
            return file.data[0]
    from ptufile import PtuFile

    with PtuFile(path) as file:
        return file.decode_image(frame=-1, channel=0, dtime=BINS, dtype="u4")[0, :, :, 0]


def read_frames(path):
    return np.ascontiguousarray(np.moveaxis(read(path), -1, 0))


action, path, *rest = sys.argv[1:]
if action == "write":
    side, photons, copies = map(int, rest)
    if path.endswith(".sdt"):
        write_sdt(path, scene(side, photons), copies == 0)
    else:
        write_ptu(path, scene(side, photons), copies)
    print('{"seconds": 0}')
elif rest:
    read_frames(path).tofile(rest[0])
    report(lambda: read_frames(path))
else:
    report(lambda: read(path))
