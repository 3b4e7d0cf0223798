name: a dry run by hand, a push and a comment put off no nightly
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: night, commit: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 4d, event: workflow_dispatch, commit: b, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, event: push, commit: c, finish: {audit: success in Audit}}
  - {at: 6d, event: issue_comment, commit: d, finish: {audit: success in Audit}}
  - {ask: {}, expect: {code: not_due, source: cache, last_run_id: night, last_success_sha: a, last_success_run_id: night}}
  - {at: 7d, check: {}, expect: {code: due, last_run_id: night, last_success_sha: a}}
  - {ask: {}, expect: {code: due, last_run_id: night}}
---
name: check reads none of their jobs, and says why
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}, lasted: 20m}
  - {at: 1d, times: 30, every: 1h, event: push, finish: {audit: success in Audit}, lasted: 20m}
  - {at: 3d, run: push, event: push, finish: {audit: success in Audit}, lasted: 20m}
  - {at: 4d, check: {}, expect: {code: not_due, calls: 2, why: {push: counted_events}}}
---
name: they turn no clock red, and start no backoff
request: {job: audit, step: Audit, failure_interval: 30d, failure_limit: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, event: push, finish: {audit: failure in Audit}}
  - {at: 2d, event: workflow_dispatch, ask: {}, finish: {audit: failure before Audit}}
  - {ask: {}, expect: {last_result: success}, clocks: [{health: ok, failures: 0, last_failed_at: null}]}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: nor does a green push clear a red nightly
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, event: push, finish: {audit: success in Audit}}
  - {ask: {}, expect: {code: not_due, last_result: failure}, clocks: [{health: failing}]}
---
name: they hold no gate, whether they asked or not
request: {job: audit, step: Audit}
history:
  - {run: hand, event: workflow_dispatch, ask: {}, show: {audit: running in Audit}}
  - {run: push, event: push, show: {audit: running in Audit}}
  - {at: 1h, check: {}, expect: {code: first_run}}
  - {ask: {}, expect: {code: first_run}}
---
name: their grants trip no brake, and raise no alarm
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 2, every: 1h, event: workflow_dispatch, ask: {}, finish: {preview: success}}
  - {at: 1d, clocks: [{health: ok}]}
  - {ask: {}, expect: {code: first_run, warnings: []}}
---
name: a day full of them pushes neither the anchor nor the brake's grants out of the record
request: {job: audit, step: Audit, interval: 30d}
history:
  - {at: 0d, run: night, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, times: 2, every: 1h, ask: {job: adit}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, ask: {job: adit}, expect: {code: unproven}}
  - {at: 3d, times: 25, every: 10m, event: workflow_dispatch, ask: {job: adit}, finish: {audit: success in Audit}}
  - {at: 4d, ask: {job: adit}, expect: {code: unproven}}
  - {ask: {}, expect: {code: not_due, source: cache}}
---
name: a run by hand takes no candidate's place in the line
request: {job: audit, step: Audit, limit: 1}
history:
  - {at: 0d, select: {candidates: [a, b]}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 1h, event: workflow_dispatch, select: {candidates: [b]}, finish: {"audit (scoped: b)": success in Audit}}
  - {at: 1d, select: {candidates: [c, b]}, expect: {selected: [b]}}
---
name: counted events count, hold the gate, and can be named after the runs
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, run: push, event: push, finish: {audit: success in Audit}}
  - {at: 7d, ask: {counted_events: push}, expect: {code: not_due, last_run_id: push, source: cache}}
  - {check: {counted_events: push}, expect: {code: not_due, last_run_id: push}}
  - {ask: {counted_events: all}, expect: {code: not_due}}
  - {ask: {counted_events: release, peek: true}, expect: {code: due}}
  - {at: 12d, run: going, event: push, ask: {counted_events: push}, expect: {code: bypassed}}
  - {ask: {counted_events: push}, expect: {code: in_flight}}
---
name: a gated event counts, and one that is no longer gated proves no skip
request: {job: audit, step: Audit}
history:
  - {at: 0d, event: push, ask: {gated_events: "schedule, push"}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {gated_events: "schedule, push"}, expect: {code: not_due}}
  - {at: 2d, ask: {}, expect: {code: first_run}}
---
name: a forced tick counts
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
---
name: the reference's gate counts every event
request: {}
history:
  - {at: 0d, event: workflow_dispatch, ask: {}, finish: {finder: success in Run finder}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
  - {check: {}, expect: {code: not_due}}
---
name: a success by hand after a failure is confirmed by the next tick
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: red, ask: {}, finish: {audit: failure in Audit}, lasted: 20m}
  - {at: 1d, run: mend, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}}
  - {clocks: [{health: failing, next_due_at: 1d, hint: ["@red", "@mend"]}]}
  - {at: 2d, check: {}, expect: {code: due, reason: "@mend", why: {mend: by hand}}}
  - {ask: {}, expect: {code: due, last_result: failure, last_success_run_id: null}, finish: {audit: success in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due, last_result: success}}
---
name: once, though its webhook is lost
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: due}, finish: {audit: failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due, source: cache}}
---
name: it ends a backoff and releases the brake
request: {job: audit}
history:
  - {at: 0d, times: 2, every: 1h, ask: {failure_interval: 30d, failure_limit: 2}, finish: {audit: failure}}
  - {at: 2h, ask: {failure_interval: 30d, failure_limit: 2}, expect: {code: backing_off}}
  - {ask: {}, expect: {code: unproven}}
  - {at: 3h, event: workflow_dispatch, ask: {}, finish: {audit: success}}
  - {at: 4h, ask: {failure_interval: 30d, failure_limit: 2}, expect: {code: first_run, reason: by hand, warnings: []}}
---
name: a run by hand that fails, or came before the failure, or follows a success, brings nothing forward
request: {job: audit, step: Audit}
history:
  - {at: 0d, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 2d, event: workflow_dispatch, ask: {}, finish: {audit: failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due}}
  - {at: 8d, ask: {}, finish: {audit: success in Audit}}
  - {at: 9d, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}}
  - {at: 10d, ask: {}, expect: {code: not_due}}
---
name: one that is read for its budget's sake holds no gate either
pools: llm=$100/month
request: {job: audit, step: Audit, pool: llm, cost: 1}
history:
  - {run: hand, event: workflow_dispatch, ask: {}, show: {audit: running in Audit}}
  - {at: 1h, ask: {}, expect: {code: first_run}}
---
name: a push whose green job is in doubt puts no answer in doubt
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
  - {at: 6d, event: push, finish: {audit: "success before Upload, for 5m"}}
  - {at: 7d, ask: {}, expect: {code: due, warnings: []}}
---
name: a run by hand whose webhook is lost cannot bring a retry, so it costs no look
request: {job: audit, step: Audit, retry_interval: 1h}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, event: workflow_dispatch, ask: {}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache}}
---
name: check reads a run by hand that might have mended the work, and says that its failure does not count
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: failure in Audit}, lasted: 20m}
  - {at: 1d, run: hand, event: workflow_dispatch, finish: {audit: failure in Audit}, lasted: 20m}
  - {at: 2d, check: {}, expect: {code: not_due, calls: 3, why: {hand: counted_events}}}
---
name: a push that is read only for the books degrades no answer if it cannot be read
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d, event: push, finish: {audit: success in Audit}, webhook: lost}
  - {at: 7d, github: {path: /jobs, status: 403}, ask: {}, expect: {code: due, degraded: false, calls: 2}, webhook: lost}
---
name: a run that one gate counts puts off no gate of another branch
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: main, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d, branch: release, ask: {}, expect: {code: first_run}, finish: {audit: success in Audit}}
  - {at: 7d, ask: {}, expect: {code: due, last_run_id: main}}
---
name: the reference's gate knows no mend by hand
request: {}
history:
  - {at: 0d, ask: {}, finish: {finder (a): failure in Run finder, finder (b): success in Run finder}}
  - {at: 1d, event: workflow_dispatch, ask: {}, finish: {finder (a): success in Run finder}}
  - {at: 2d, ask: {}, expect: {code: not_due, last_result: failure}}
---
name: a run is no mend to its own re-run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, run: hand, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, run: hand, rerun: all jobs, ask: {peek: true}, expect: {code: not_due}}
  - {ask: {peek: true}, expect: {code: due}}
---
name: a push that bypasses the gate, and meets a select's limit, is not told to name its events
request: {job: audit, step: Audit, limit: 1}
history:
  - {event: push, select: {candidates: [a, b]}, expect: {codes: [bypassed, deferred], warnings: []}}
