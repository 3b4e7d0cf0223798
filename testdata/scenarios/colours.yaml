name: ticks that turned themselves red prolong no backoff, where one job asks and works
request: {job: audit, step: Audit, interval: 1d, failure_interval: 3d, failure_limit: 1}
history:
  - {at: 0d, run: red, finish: {audit: failure in Audit}}
  - {at: 1d, finish: {audit: "failure before Audit, in Post Checkout"}}
  - {at: 2d, run: tick, finish: {audit: "cancelled before Audit, in Post Checkout, for 10m"}}
  - {at: 2d1h, check: {}, expect: {code: backing_off, last_result_run_id: red, why: {tick: as a tick does that colours itself}}}
  - {finish: {audit: failure stepless}}
  - {at: 3d, check: {}, expect: {code: due, last_result_run_id: red}}
  - {ask: {}, expect: {code: due, last_result_run_id: red}}
---
name: nor do ticks that cancelled their runs, and they turn no work red
request: {job: audit, step: Audit, failure_interval: 30d, failure_limit: 1}
history:
  - {at: 0d, run: good, finish: {audit: success in Audit}}
  - {at: 1d, times: 2, every: 1d, finish: {audit (a): cancelled queued, audit (b): cancelled queued}}
  - {at: 7d, check: {}, expect: {code: due, last_result: success, last_result_run_id: good}}
  - {ask: {}, expect: {code: due, last_result: success}}
---
name: a tick whose refusal was not stored is known by its jobs
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: good, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, store: full, ask: {}, expect: {code: not_due}, finish: {audit: cancelled queued}, webhook: fails}
  - {at: 7d, mended: true, ask: {}, expect: {code: due, last_result: success}}
---
name: a run that was told to work and ends the same way has failed
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: cancelled queued}}
  - {at: 1d, run: b, ask: {}, expect: {last_result: failure, last_result_run_id: a}, finish: {audit: "failure before Audit, in Post Checkout"}}
  - {at: 2d, ask: {}, expect: {last_result: failure, last_result_run_id: b}}
---
name: these are failures of the work, with no answer stored
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: worked, finish: {audit: "failure after Audit, in Post Checkout"}}
  - {at: 1d, check: {}, expect: {last_result: failure, last_result_run_id: worked}}
  - {run: named, finish: {audit: "failure in Post to Slack, before Audit"}}
  - {at: 2d, check: {}, expect: {last_result_run_id: named}}
  - {run: again, finish: {audit: "failure after Build, in Build, before Audit"}}
  - {at: 3d, check: {}, expect: {last_result_run_id: again}}
  - {run: both, finish: {audit: "failure in Build, before Audit, in Post Checkout"}}
  - {at: 4d, check: {}, expect: {last_result_run_id: both}}
  - {run: starved, finish: {audit: "cancelled queued, for 1h"}}
  - {at: 5d, check: {}, expect: {last_result_run_id: starved}}
  - {run: refused, finish: {audit: failure queued}}
  - {at: 6d, check: {}, expect: {last_result_run_id: refused}}
  - {run: expired, finish: {audit: "cancelled stepless, for 10m"}}
  - {at: 7d, check: {}, expect: {last_result_run_id: expired}}
  - {run: half, finish: {audit (a): success in Audit, audit (b): cancelled queued}}
  - {at: 8d, check: {}, expect: {last_result: failure, last_result_run_id: half}}
---
name: a re-run that skips and cancels itself leaves the first attempt's success
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, finish: {audit: success in Audit}}
  - {at: 1d, run: a, rerun: all jobs, finish: {audit: cancelled queued}}
  - {at: 2d, check: {}, expect: {code: not_due, last_result: success}}
---
name: with no step, only a short job that skipped a step passes for such a tick
request: {job: audit}
history:
  - {at: 0d, run: whole, finish: {audit: failure in Post Checkout}}
  - {at: 1d, finish: {audit: "failure before Audit, in Post Checkout"}}
  - {at: 2d, check: {}, expect: {last_result_run_id: whole}}
  - {run: long, finish: {audit: "failure before Upload, in Post Checkout, for 5m"}}
  - {at: 3d, check: {}, expect: {last_result_run_id: long}}
  - {run: expired, finish: {audit: cancelled stepless}}
  - {at: 4d, check: {}, expect: {last_result_run_id: expired}}
---
name: a release is judged by the work, and not by the ticks after it
history:
  - {at: 0d, run: good, commit: b, finish: {suite: success in Test}}
  - {at: 1d, commit: b, finish: {suite: "cancelled before Test, in Post Checkout"}}
  - {at: 2d, commit: b, finish: {suite: "failure before Test, in Post Checkout"}}
  - {file: release.yml, commit: b, verify: {workflows: [{file: audit.yml, job: suite, step: Test}]}, expect: {verdict: pass, workflows: [{run_id: good}]}}
  - {file: release.yml, commit: b, verify: {workflows: [{file: audit.yml, job: suite}]}, expect: {verdict: refuse}}
  - {at: 3d, commit: b, finish: {suite: failure stepless}}
  - {file: release.yml, commit: b, verify: {workflows: [{file: audit.yml, job: suite, step: Test}]}, expect: {verdict: refuse}}
