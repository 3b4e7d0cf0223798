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
