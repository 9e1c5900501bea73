"""Runs the format's own validator on a folder's SNIRF files, and lists its complaints in found.json."""

import json
import os
import sys
from pathlib import Path

folder = Path(sys.argv[1])
# The package starts a log in the working directory when it is imported.
os.chdir(folder)
import snirf

found = {}
for path in folder.glob("*.snirf"):
    result = snirf.validateSnirf(str(path))
    found[path.name] = {
        "isValid": result.is_valid(),
        "complaints": sorted({issue.name for issue in result.errors + result.warnings}),
    }
(folder / "found.json").write_text(json.dumps(found))
