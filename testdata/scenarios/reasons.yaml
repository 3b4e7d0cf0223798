name: the reasons to run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, expect: {reason: no earlier real run, next_due_at: null, last_run_id: null, days_since: null}, finish: {audit: failure in Audit}}
  - {at: 2d, ask: {peek: true, retry_interval: 1d}, expect: {reason: "failed 2 days ago, and the retry interval is 1 day"}}
  - {at: 7d12h, ask: {peek: true}, expect: {reason: "Due: the last real run began 7.5 days ago, and the interval is 7 days"}}
  - {ask: {interval: 0}, expect: {should_run: true, reason: throttle off}}
  - {ask: {force: true}, expect: {reason: forced}}
  - {event: workflow_dispatch, ask: {}, expect: {reason: workflow_dispatch}}
---
name: the reasons to skip
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 0d, run: a, ask: {}}
  - {ask: {}, expect: {code: in_flight, reason: "@a"}}
  - {run: a, finish: {audit: success in Audit}}
  - {at: 30s, ask: {}, expect: {code: not_due, reason: [Not due until 2026-03-31, 30 seconds ago]}}
  - {at: 5m, ask: {idle_interval: ""}, expect: {code: not_due, reason: began 5 minutes ago}}
  - {at: 2d, ask: {}, expect: {code: idle, reason: [Not due until, nothing has changed]}}
---
name: a forced candidate runs though it is not due, and one past the limit is told why it waits
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api]}, finish: {audit: success in Audit}}
  - at: 1d
    select: {limit: 1, candidates: [web, {scope: api, force: true}]}
    expect: {decisions: [{code: deferred, reason: limit of 1, next_due_at: 1d}, {code: bypassed, reason: forced}]}
---
name: a warning that several candidates share is given once
request: {job: audit, candidates: [api, web]}
history:
  - {times: 2, every: 1d, select: {}, finish: {audit: failure}}
  - at: 2d
    select: {}
    expect: {warnings: [loops, "not: scope. The last two"], decisions: [{code: unproven, reason: Held until}, {code: unproven}]}
---
name: the reasons of a backoff, and of a listing that is behind
request: {job: audit, step: Audit, failure_interval: 7d, failure_limit: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, ask: {}, expect: {reason: [Backing off until, the last run failed]}}
  - {at: 9d, unlisted: true, ask: {}, expect: {reason: is behind}}
---
name: a holder whose refusal cannot be stored keeps its grant, and is told why
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, run: a, ask: {}}
  - {store: full, run: a, ask: {}, expect: {code: first_run}}
  - {mended: true, at: 1h, event: push, finish: {audit: success in Audit}}
  - {store: full, run: a, ask: {}, expect: {code: due, reason: holds a grant}}
  - {mended: true, at: 2h, pause: 3h}
  - {store: full, run: a, ask: {interval: 30m}, expect: {code: due, reason: holds a grant}}
---
name: a holder keeps its place within the limit when nothing more can be stored
request: {job: audit, step: Audit, limit: 1, counted_events: all}
history:
  - {at: 0d, run: a, select: {candidates: [api]}}
  - {at: 1h, event: push, finish: {"audit (scoped: api)": success in Audit}}
  - {store: full, run: a, select: {candidates: [web, api]}, expect: {selected: [api], codes: [deferred, due]}}
---
name: a paused answer reads no history
request: {job: audit, step: Audit}
history:
  - {pause: 1d, ask: {}, expect: {source: cache}, clocks: [{hint: "`duegate resume --repo=acme/shop`"}]}
---
name: an overdue clock names the run that holds it, under a pause too
request: {job: audit, step: Audit, interval: 30d}
history:
  - {at: 0d, run: stuck, ask: {}}
  - {at: 4d, ask: {}, clocks: [{health: overdue, hint: ["@stuck", holds the gate]}]}
  - {pause: 4d1h, ask: {}, clocks: [{underlying_health: overdue, hint: ["@stuck", holds the gate, "not: not paused"]}]}
---
name: a holder keeps what a smaller limit would defer, if that cannot be stored
request: {job: audit, step: Audit, candidates: [api, web]}
history:
  - {run: a, select: {}}
  - {store: full, run: a, select: {limit: 1}, expect: {decisions: [{code: first_run}, {code: due, reason: holds a grant}]}}
