name: a candidate that has never run is late only after an interval and the grace, while its line moves
request: {job: audit, step: Audit, interval: 2d, limit: 1, candidates: [a, b, c, d, e, f, g]}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 1d, select: {}, finish: {"audit (scoped: b)": success in Audit}}
  - {at: 2d, select: {}, finish: {"audit (scoped: c)": success in Audit}}
  - {at: 3d, select: {}, finish: {"audit (scoped: d)": success in Audit}}
  - {at: 4d, run: e, select: {}, clocks: [{}, {}, {}, {}, {health: ok}, {health: ok}, {health: ok}]}
  - {run: e, finish: {"audit (scoped: e)": success in Audit}}
  - {at: 5d, select: {}, finish: {"audit (scoped: f)": success in Audit}}
  - {at: 5d1h, clocks: [{}, {}, {}, {}, {}, {}, {health: overdue, hint: limit}]}
---
name: in a line that stands still it is late after the grace
pools: llm=1/30d
request: {job: audit, step: Audit, interval: 30d, pool: llm, candidates: [a, b]}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 1d, times: 3, every: 1d, select: {}, clocks: [{}, {health: ok}]}
  - {at: 3d1h, clocks: [{}, {health: overdue, hint: llm}]}
---
name: a run that counts moves the line, though it was not held back, and a forced one does not
pools: llm=1/30d
request: {job: audit, step: Audit, interval: 30d, pool: llm, counted_events: push, limit: 1, candidates: [a, b]}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 1d, select: {}}
  - {at: 2d, event: push, select: {candidates: [a]}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 3d1h, clocks: [{}, {health: ok}]}
  - {at: 4d, select: {candidates: [a], force: true}, finish: {"audit (scoped: a)": success in Audit}}
  - {select: {}}
  - {at: 5d1h, clocks: [{}, {health: overdue}]}
---
name: a candidate that is no longer asked about is not excused by a line that has stopped again
request: {job: audit, step: Audit, interval: 60d, limit: 1, tick: "17 3 * * 1\n17 4 * * 1"}
history:
  - {at: 0d, select: {candidates: [a, b]}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 7d, select: {candidates: [a, c]}, finish: {"audit (scoped: c)": success in Audit}}
  - {at: 8d12h, clocks: [{}, {health: overdue}, {}]}
---
name: neither a pause nor a run by hand hides the pool that an overdue job waits for
pools: llm=1/30d
request: {job: audit, step: Audit, pool: llm}
history:
  - {repo: other, ask: {}}
  - {at: 0d, times: 5, every: 1d, ask: {}, expect: {code: pool_spent}}
  - {at: 5d, pause: 9d, ask: {}, clocks: [{underlying_health: overdue, hint: [llm, "not: not paused"]}]}
  - {event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}, clocks: [{underlying_health: overdue, hint: llm}]}
---
name: runs that await approval are named as the cause
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: a, ask: {}, show: {audit: waiting}}
  - {at: 1d1h, run: b, ask: {}, show: {audit: waiting}}
  - {at: 2d2h, run: c, ask: {}, expect: {warnings: [approval, "not: may read"]}, clocks: [{health: miswired, hint: ["@b", approval, "not: may read"]}]}
---
name: runs that never finish are not blamed on a permission either
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: a, ask: {}, show: {audit: queued}}
  - {at: 1d1h, run: b, ask: {}, show: {audit: queued}}
  - {at: 2d2h, run: c, ask: {}, clocks: [{health: miswired, hint: ["@b", runner, "not: may read"]}]}
---
name: a stretch of skips ends when its pause changes
request: {job: audit, step: Audit}
history:
  - {at: 0d, pause: 2d}
  - {at: 0d, times: 2, every: 1d, ask: {}}
  - {at: 2d, pause: 9d, ask: {}, clocks: [{answers: [{count: 1, reason: "03-11"}, {count: 2, reason: "03-04"}]}]}
---
name: an override that has no end outlives the clocks
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {override: {interval: 10d}}
  - {at: 200d, clocks: []}
  - {ask: {}, expect: {effective_interval_days: 10, reason: operator}}
---
name: a job that is always due rejoins a pool's line behind one that it has passed
pools: llm=1/1d
request: {job: audit, step: Audit, interval: 0, tick: 1d, pool: llm}
history:
  - {at: 0d, repo: first, ask: {}, expect: {should_run: true}}
  - {at: 0d1m, repo: second, ask: {}, expect: {pool_place: 1}}
  - {at: 1d, repo: second, ask: {}, expect: {should_run: true}}
  - {at: 1d1m, repo: late, ask: {}, expect: {pool_place: 1}}
  - {at: 1d2m, repo: second, ask: {}, expect: {pool_place: 2}}
---
name: a job that is still due after its turn rejoins the line as of now
pools: llm=1/2d
request: {job: audit, step: Audit, interval: 60d, pool: llm}
history:
  - {at: 0d, repo: first, ask: {}, expect: {should_run: true}}
  - {repo: second, ask: {}, expect: {pool_place: 1}}
  - {at: 2d, repo: second, ask: {}, finish: {audit: failure stepless}}
  - {at: 2d1h, repo: second, ask: {}, expect: {pool_place: 1}}
  - {at: 2d2h, repo: late, ask: {}, expect: {pool_place: 2}}
---
name: no room is set aside for a scope whose work has been done since it was refused
pools: llm=1/2d
request: {job: audit, step: Audit, tick: 2d, pool: llm}
history:
  - {at: 0d, repo: first, ask: {}, expect: {should_run: true}}
  - {ask: {scope: a}, expect: {pool_place: 1}}
  - {at: 1d, ask: {scope: a, force: true}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 2d, ask: {scope: b}, expect: {should_run: true}}
