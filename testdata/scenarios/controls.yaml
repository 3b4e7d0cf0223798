name: a requested run is granted however recent the anchor, until one has done the work
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {audit: success in Audit}}
  - {at: 1d, due: api, clocks: [{next_due_at: 1d}, {next_due_at: 6d12h}]}
  - at: 2d
    select: {candidates: [api, web]}
    expect: {decisions: [{code: requested, reason: an operator asked, next_due_at: 1d}, {code: not_due}]}
    finish: {audit: failure before Audit}
  - {at: 3d, run: a, select: {candidates: [api]}, expect: {codes: [requested]}}
  - {select: {candidates: [api]}, expect: {codes: [in_flight]}}
  - {run: a, finish: {audit: success in Audit}}
  - {at: 4d, select: {candidates: [api]}, expect: {codes: [not_due]}}
---
name: a run that was granted before the request does not answer it
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}}
  - {at: 1h, due: "", run: a, finish: {audit: success in Audit}}
  - {at: 1d, run: a, rerun: all jobs, ask: {}, expect: {code: requested}, finish: {audit: skipped}}
  - {at: 2d, event: push, finish: {audit: success in Audit}}
  - {at: 3d, ask: {}, expect: {code: requested}, finish: {audit: skipped}}
---
name: nor does a partial run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, due: "", event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 2d, ask: {}, expect: {code: requested}}
---
name: a run that answered a request is found behind a later one, though its webhook was lost
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, due: "", ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, event: push, finish: {audit: success in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due}}
---
name: a request that was answered stays so when its grant is gone
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, due: "", ask: {}, finish: {audit: success in Audit}}
  - {times: 21, ask: {force: true}, finish: {audit: skipped}}
  - {at: 2d, ask: {}, expect: {code: not_due}}
---
name: a request brings the due time forward, and never puts it back
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d, due: "", clocks: [{next_due_at: 6d}]}
  - {at: 7d, clocks: [{next_due_at: 6d}]}
  - {at: 8d, due: "", clocks: [{next_due_at: 6d12h}]}
---
name: an override replaces the interval until its end, and says so
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, expect: {reason: "not: operator"}, finish: {audit: success in Audit}}
  - at: 8d
    override: {interval: 30d, until: 10d}
    ask: {}
    expect: {code: not_due, interval_days: 7, effective_interval_days: 30, reason: "30 days until 2026-03-12 03:17 UTC: a freeze"}
    clocks: [{interval_days: 7, effective_interval_days: 30, hint: a freeze}]
  - {at: 10d, ask: {peek: true}, expect: {code: due}, clocks: [{hint: null}]}
  - {override: {interval: 60d}}
  - {at: 50d, ask: {}, expect: {code: not_due, reason: "60 days: a freeze"}}
---
name: a shorter interval makes a clock due, and not overdue
request: {job: audit, step: Audit, tick: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d, ask: {}, expect: {code: not_due}, finish: {}}
  - {override: {interval: 1d}, clocks: [{health: ok}]}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: a clock keeps its answers in stretches
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: real, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, times: 3, every: 1d, run: tick $n, ask: {}, finish: {}}
  - clocks:
      - answers:
          - {code: not_due, should_run: false, count: 3, first_at: 1d, last_at: 3d, run_id: tick 3, reason: 3 days ago}
          - {code: first_run, should_run: true, count: 1, run_id: real}
---
name: a job that was idle until a run was requested has not been waiting
request: {job: audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {audit: success}}
  - {at: 10d, pause: 20d, due: "", commit: a, ask: {}, expect: {code: paused}}
  - {at: 11d, commit: b, ask: {}, expect: {code: paused}, clocks: [{underlying_health: ok}]}
