"""Reads {root, model, queries} from stdin, and prints Semble's hits and CPU times as JSON."""

import json
import sys
import time

from semble import SembleIndex
from semble.index.dense import load_model


def timed(work):
    before = time.process_time()
    result = work()
    return result, (time.process_time() - before) * 1000


def place(chunk):
    return {"path": chunk.file_path, "startLine": chunk.start_line, "endLine": chunk.end_line}


job = json.load(sys.stdin)
load_model(job["model"])
index, index_ms = timed(lambda: SembleIndex.from_path(job["root"], model_path=job["model"]))
runs = [timed(lambda: index.search(query, top_k=10)) for query in job["queries"]]
answers = [[place(hit.chunk) for hit in hits] for hits, _ in runs]
json.dump({"answers": answers, "indexMs": index_ms, "queryMs": [ms for _, ms in runs]}, sys.stdout)
