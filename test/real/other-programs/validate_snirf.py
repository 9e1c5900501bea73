"""Runs the format's own validator on a folder's SNIRF files, and lists its complaints in found.json."""

import json
import os
import sys
from pathlib import Path

folder = Path(sys.argv[1])
# The package starts a log in the working directory when it is imported.
os.chdir(folder)
import snirf



class Issues(list):
    """The validator searches its list for each new issue, which takes half an hour for 16,000 channels."""

    def __init__(self):
        self.locations = set()

    def append(self, issue):
        self.locations.add(issue.location)
        super().append(issue)


class Result(snirf.ValidationResult):
    def __init__(self):
        super().__init__()
        self._issues = Issues()

    def __contains__(self, location):
        return location in self._issues.locations


snirf.pysnirf2.ValidationResult = Result

found = {}
for path in folder.glob("*.snirf"):
    result = snirf.validateSnirf(str(path))
    found[path.name] = {
        "isValid": result.is_valid(),
        "complaints": sorted({issue.name for issue in result.errors + result.warnings}),
    }
(folder / "found.json").write_text(json.dumps(found))
