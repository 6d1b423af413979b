"""What the reader's gate saves, and what it loses.

    python benchmarks/gate_loss.py SCORE_CLAIMS LABELS...

SCORE_CLAIMS is the script that scores `cmpwb claims --json` against LABELS, which are files of
labelled reviews. The same reviews are read with the gate, and with it held open.
"""

import json
import math
import runpy
import sys
import time

from cmpwb.language.cleaning import clean_text
from cmpwb.pipeline.claims import unstored_claims
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.reader.component import bundled_reader
from cmpwb.reader.reader import GATE
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb_store.records import Record


def main(scorer: str, *paths: str) -> None:
    tools = runpy.run_path(scorer)
    labels = [review for path in paths for review in tools["read"](path)]
    records = [
        Record(id=each["id"], text=clean_text(each["text"]), subject=each.get("product") or None)
        for each in labels
    ]
    for name, threshold in (("With the gate", GATE), ("Without", -math.inf)):
        bundled_reader().threshold = threshold
        started = time.process_time()
        claims = [found.json() for found in unstored_claims(Pipeline(), records, MIN_PROBABILITY)]
        seconds = time.process_time() - started
        print(f"{name}: {seconds:.1f} s, {json.dumps(tools['score'](claims, labels))}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
