"""Asks the reference script (argument 1) about an interval in days (argument 2) at each time on stdin.

Its calls to `gh` are answered from memory, since starting a program for each would take many hours.
"""

import json
import re
import runpy
import sys
from datetime import datetime
from subprocess import CompletedProcess

history: list[dict[str, object]] = []
conclusions: list[str] = []
calls = 0


def gh(command: list[str], **_: object) -> CompletedProcess[str]:
    global calls
    calls += 1
    body: dict[str, object]
    if listing := re.search(r"/runs\?per_page=(\d+)$", command[-1]):
        body = {"workflow_runs": history[-min(int(listing[1]), 100) :][::-1]}
    elif jobs := re.search(r"/runs/(\d+)/jobs\b", command[-1]):
        body = {"jobs": [{"name": "finder", "status": "completed", "conclusion": conclusions[int(jobs[1]) - 1]}]}
    else:
        # The reference would catch an ordinary exception and fail open, which would count as a run.
        sys.exit(f"no answer for {' '.join(command)}")
    return CompletedProcess(command, 0, json.dumps(body), "")


evaluate = runpy.run_path(sys.argv[1]).get("evaluate") or sys.exit(f"{sys.argv[1]} has no function named evaluate")
runs: list[str] = []
for run_id, at in enumerate(sys.stdin.read().split(), 1):
    # As on GitHub, the run that asks is itself listed.
    history.append({"id": run_id, "status": "in_progress", "run_attempt": 1, "run_started_at": at})
    now = datetime.fromisoformat(at.replace("Z", "+00:00"))
    ran = evaluate("acme/shop", "audit.yml", run_id, float(sys.argv[2]), "schedule", now, run=gh)["should_run"]
    history[-1]["status"] = "completed"
    conclusions.append("success" if ran else "skipped")
    if ran:
        runs.append(at)
json.dump({"runs": runs, "calls": calls}, sys.stdout)
