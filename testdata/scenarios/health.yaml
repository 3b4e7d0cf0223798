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
  - {at: 9d, clocks: [{health: ok}]}
  - {at: 9d1s, clocks: [{health: silent}]}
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
  - {at: 1d, ask: {}, finish: {audit: skipped}, clocks: [{health: miswired, hint: ["`if:`", was skipped]}]}
---
name: a job that runs on a push, and is always skipped on the cron, is miswired
request: {job: audit}
history:
  - {at: 0d, event: push, ask: {}, finish: {audit: success}}
  - {at: 1d, ask: {}, finish: {audit: skipped}}
  - {at: 2d, ask: {}, finish: {audit: skipped}, clocks: [{health: miswired, hint: was skipped}]}
---
name: a quiet repository whose granted job is skipped raises no alarm
request: {job: audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 2d, ask: {}, finish: {audit: skipped}}
  - {at: 4d, ask: {}, finish: {audit: skipped}, clocks: [{health: ok}]}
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
---
name: a clock that only people ask is never silent or overdue, and keeps their policy
request: {job: audit, step: Audit}
history:
  - {event: workflow_dispatch, ask: {interval: 3}, finish: {audit: success in Audit}}
  - {at: 30d, event: workflow_dispatch, ask: {interval: 2, bypass_events: none, force: true}, finish: {audit: success in Audit}}
  - {at: 60d, clocks: [{health: ok, interval_days: 2}]}
---
name: an outside scheduler's dispatches are scheduled asks
request: {step: Audit, bypass_events: none}
history:
  - {event: workflow_dispatch, ask: {job: audit}, finish: {audit: success in Audit}}
  - {event: repository_dispatch, ask: {job: scan}, finish: {scan: success in Audit}}
  - {at: 4d, clocks: [{health: silent}, {health: silent}]}
---
name: a scheduled ask changes the stored policy
request: {job: audit, step: Audit}
history:
  - {ask: {interval: 3}, finish: {audit: success in Audit}}
  - {ask: {interval: 5}, clocks: [{interval_days: 5}]}
---
name: a retired clock is silent once its whole workflow is
request: {step: Audit}
history:
  - {at: 0d, ask: {job: audit}, finish: {audit: success in Audit}}
  - {at: 4d, ask: {job: scan}, finish: {scan: success in Audit}}
  - {at: 8d, clocks: [{health: silent}, {health: silent}]}
---
name: a push does not retire a silent clock
request: {step: Audit}
history:
  - {at: 0d, ask: {job: audit}, finish: {audit: success in Audit}}
  - {at: 4d, event: push, ask: {job: scan}, finish: {scan: success in Audit}, clocks: [{job: scan, health: ok}, {health: silent}]}
---
name: a slower gate of the same tick does not retire a silent clock
request: {step: Audit}
history:
  - {run: a, ask: {job: audit}}
  - {run: a, ask: {job: scan, tick: 7d}, finish: {audit: success in Audit, scan: success in Audit}}
  - {at: 4d, clocks: [{job: scan, health: ok}, {job: audit, health: silent}]}
---
name: an overdue clock's hint says what it waits for
request: {job: audit, step: Audit, interval: 30d}
history:
  - {at: 0d, run: stuck, ask: {}}
  - {at: 4d, ask: {}, clocks: [{health: overdue, hint: holds the gate}]}
  - {run: stuck, finish: {audit: success before Audit}}
  - {at: 5d, select: {limit: 1, candidates: [{scope: ""}, {scope: x, force: true}]}, clocks: [{health: overdue, hint: "`limit`"}, {}]}
---
name: a grant that failed stays failed after a re-run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success before Audit}}
  - {at: 1d, run: a, ask: {}, finish: {audit: failure before Audit}, clocks: [{health: failing}]}
  - {at: 1d1h, run: a, rerun: all jobs, ask: {}, finish: {audit: success before Audit}, clocks: [{health: failing}]}
---
name: a clock expires alone, while its gate is still asked
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [old, kept]}, finish: {audit: success in Audit}}
  - {at: 80d, select: {candidates: [kept]}, finish: {audit: success in Audit}}
  - {at: 91d, clocks: [{scope: kept}]}
---
name: a long retry interval keeps its clock
request: {job: audit, step: Audit, retry_interval: 100d}
history:
  - {ask: {}, finish: {audit: failure in Audit}}
  - {at: 95d, expired: true, ask: {}, expect: {code: not_due}}
---
name: a forgotten clock is learnt again from a run that never asked
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, select: {candidates: [api, web]}, expect: {codes: [not_due, not_due]}}
  - {forget: api, clocks: [{scope: web}]}
  - {ask: {scope: api}, expect: {code: not_due, source: github}}
