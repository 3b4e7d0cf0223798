name: the work is expected at the first tick after it falls due, and is late half a day after that
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: a, ask: {}, outlook: {expected_at: 1d}}
  - {run: a, finish: {audit: success in Audit}, outlook: {expected_at: 1d, leeway: 0 seconds}}
  - {at: 1d12h, outlook: {expected_at: 1d}}
  - {at: 1d13h, outlook: {expected_at: null, late_at: 12h}}
---
name: a run that is out is taken to be doing the work, unless it is older than the anchor
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, run: a, ask: {}, outlook: {expected_at: 7d}}
  - {at: 1h, event: push, finish: {audit: failure in Audit}}
  - {at: 2h, ask: {retry_interval: 2d}, outlook: {expected_at: 2d2h}}
---
name: an uneven cron has leeway
request: {job: audit, step: Audit, interval: 1d, tick: "17 3 * * 1-5"}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 3d, outlook: {expected_at: 1d, leeway: 2 days}}
---
name: a clock that no cron asks is expected when it falls due
request: {job: audit, step: Audit, counted_events: all}
history:
  - {event: push, ask: {}, finish: {audit: success in Audit}, outlook: {expected_at: 6d12h}}
---
name: a silent clock is late once it is due, and a retired one never
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 4d, outlook: {expected_at: null, late_at: null}}
  - {at: 6d13h, outlook: {late_at: 6d12h}}
  - {at: 8d, ask: {scope: new}, outlook: {expected_at: null, late_at: null}}
---
name: work that was refused for want of room is late, unless it is paused
pools: gpu=1/52w
request: {job: audit, step: Audit, interval: 1d, pool: gpu}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: pool_spent}, outlook: {late_at: 12h}}
  - {pause: 2d12h, outlook: {expected_at: 3d}}
  - {at: 5d, ask: {}, outlook: {late_at: 12h}, clocks: [{health: overdue, hint: 'The pool "gpu"'}]}
---
name: work that was granted in vain is late while it is due
request: {job: audit, step: Audit, interval: 2d, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: failure before Audit}, outlook: {expected_at: 2d}}
  - {at: 2d, ask: {}, finish: {audit: failure before Audit}, outlook: {late_at: 1d12h}}
  - {at: 2d1h, event: push, finish: {audit: success in Audit}}
  - {at: 3d14h, outlook: {expected_at: 4d}}
---
name: a job that declines is not late until its health says so
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: skipped}, outlook: {expected_at: 2d}}
  - {at: 5d, ask: {}, finish: {audit: skipped}, outlook: {late_at: 12h}}
  - {at: 9d, ask: {}, run: stuck, outlook: {late_at: 5d}, clocks: [{health: overdue, hint: "@stuck"}]}
---
name: a job that never ran and is always skipped is late
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, finish: {audit: skipped}, outlook: {late_at: 0d}}
---
name: a partial run leaves the work expected
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 13h, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit}, outlook: {expected_at: 1d}}
