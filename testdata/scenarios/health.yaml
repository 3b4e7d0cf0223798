name: running and failing are separate facts
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, clocks: [{health: ok, hint: null, failures: 0, last_code: first_run}]}
  - {at: 1d, run: red, ask: {}, finish: {audit: timed_out before Audit, publish: failure}}
  - {at: 1d1h, run: red, rerun: failed jobs, finish: {publish: success}}
  - {at: 2d, ask: {}, finish: {audit: failure before Audit}}
  - clocks: [{health: failing, hint: log, failures: 2, last_failure: failure, last_failed_at: 2d, last_run_at: 0d}]
  - {at: 3d, ask: {}, finish: {audit: success in Audit}, clocks: [{health: ok, failures: 2, last_success_at: 3d}]}
---
name: a gate that is no longer asked is silent
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 3d, clocks: [{health: ok}]}
  - {at: 3d1s, clocks: [{health: silent, hint: cron}]}
  - {pause: 4d, clocks: [{health: paused, hint: a drill}]}
---
name: a weekly cron raises no alarm between its ticks
request: {job: audit, step: Audit, interval: 1d, tick: "17 3 * * 1"}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 14d, clocks: [{health: ok}]}
  - {at: 16d, clocks: [{health: silent}]}
---
name: a weekday cron raises no alarm over a long gap
request: {job: audit, step: Audit, interval: 1d, tick: "17 3 * * 1,2"}
history:
  - {at: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d23h, clocks: [{health: ok}]}
---
name: a renamed job's old clock retires
request: {step: Audit}
history:
  - {at: 0d, ask: {job: audit}, finish: {audit: success in Audit}}
  - {at: 4d, ask: {job: scan}, finish: {scan: success in Audit}, clocks: [{job: scan, health: ok}, {job: audit, health: retired}]}
---
name: a closed pull request retires, even when it was the last
request: {job: review}
history:
  - {at: 0d, select: {candidates: [pr-1]}, finish: {review: success}}
  - {at: 4d, select: {candidates: []}, clocks: [{scope: pr-1, health: retired}]}
---
name: a gate that never sees its job is miswired
request: {job: adit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}, clocks: [{health: ok}]}
  - {at: 1d, ask: {}, finish: {audit: success}, clocks: [{health: miswired, hint: '"adit"'}]}
---
name: a job that is always skipped is miswired
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: skipped}}
  - {at: 1d, ask: {}, finish: {audit: skipped}, clocks: [{health: miswired, hint: "`if:`"}]}
---
name: a quiet repository whose granted job is skipped raises no alarm
request: {job: audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 2d, ask: {}, finish: {audit: skipped}}
  - {at: 4d, ask: {}, finish: {audit: skipped}}
  - {at: 6d, ask: {}, finish: {audit: skipped}, clocks: [{health: ok}]}
---
name: a job that its pool starves is overdue
pools: gpu=1/52w
request: {job: audit, interval: 1d, pool: gpu}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 3d, ask: {}, expect: {code: pool_spent}, clocks: [{health: ok}]}
  - {at: 4d, ask: {}, clocks: [{health: overdue, hint: pool, next_due_at: 12h}]}
---
name: a manual run does not rewrite the scheduled policy
request: {job: audit}
history:
  - {ask: {interval: 3}, finish: {audit: success}}
  - {event: workflow_dispatch, ask: {interval: 0}, clocks: [{interval_days: 3, last_code: bypassed}]}
---
name: a costly step that stops starting is miswired
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: success before Audit}}
  - {at: 2d, ask: {}, finish: {audit: success before Audit}, clocks: [{health: miswired, hint: did not start}]}
---
name: a clock that wakes from idleness is not overdue
request: {job: audit, interval: 0, idle_interval: 30d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {audit: success}}
  - {at: 8d, commit: a, ask: {}, expect: {code: idle}}
  - {at: 9d, run: building, commit: b, ask: {}, clocks: [{health: ok}]}
---
name: a failure that is carried beside a re-run leg counts once
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit (a): failure in Audit, audit (b): success in Audit}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit (b): success in Audit}, clocks: [{health: failing, failures: 1}]}
