name: a job that a stale condition switches off is declined an interval after it would be overdue
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, times: 10, every: 1d, ask: {}, expect: {code: due}, finish: {audit: skipped}}
  - {at: 16d12h, clocks: [{health: ok}]}
  - {at: 16d12h1s, clocks: [{health: declined, underlying_health: declined, hint: "`if:`"}]}
  - {at: 17d, run: a, ask: {}, clocks: [{health: declined}]}
  - {run: a, finish: {audit: success in Audit}, clocks: [{health: ok}]}
---
name: a clock that declined a grant, and is then starved, is overdue from that grant
pools: gpu=1/52w
request: {job: audit, step: Audit, interval: 30d}
history:
  - {at: 0d, ask: {pool: gpu}, finish: {audit: success in Audit}}
  - {at: 35d, ask: {}, finish: {audit: skipped}}
  - {at: 37d, ask: {pool: gpu}, expect: {code: pool_spent}, clocks: [{health: ok}]}
  - {at: 39d, ask: {pool: gpu}, clocks: [{health: overdue}]}
  - {at: 70d, ask: {pool: gpu}, clocks: [{health: overdue}]}
---
name: three looks that GitHub refuses are miswired, until one succeeds
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, github: {path: audit.yml/runs, status: 404}, times: 2, every: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d1h, mended: true, ask: {}, expect: {source: cache}, clocks: [{health: ok}]}
  - {at: 2d, github: {path: audit.yml/runs, status: 403}, ask: {}, finish: {audit: success in Audit}, clocks: [{health: miswired, hint: GitHub}]}
  - {at: 2d1h, mended: true, ask: {}, expect: {source: cache}, clocks: [{health: miswired}]}
  - {at: 3d, ask: {}, finish: {audit: success in Audit}, clocks: [{health: ok}]}
---
name: an outage is not a refusal, and breaks a row of them
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, github: {path: audit.yml/runs, status: 404}, times: 2, every: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, mended: true, github: {path: audit.yml/runs, status: 500}, times: 3, every: 1d, ask: {}, finish: {audit: success in Audit}}
  - clocks: [{health: ok}]
  - {at: 5d, mended: true, github: {path: audit.yml/runs, status: 404}, ask: {}, finish: {audit: success in Audit}, clocks: [{health: ok}]}
---
name: a rate limit is not a refusal
request: {job: audit, step: Audit, interval: 1d}
history:
  - {github: {path: audit.yml/runs, status: 403, header: {Retry-After: "5"}}}
  - {times: 3, every: 1d, ask: {}, expect: {code: history_unreadable}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: ok}]}
---
name: a pause hides no other health
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: failure in Audit}, clocks: [{health: failing, underlying_health: failing}]}
  - {pause: 9d, clocks: [{health: paused, underlying_health: failing}]}
  - {at: 4d, clocks: [{health: paused, underlying_health: silent}]}
---
name: paused time does not make a clock overdue
pools: gpu=1/52w
request: {job: audit, step: Audit, interval: 1d, pool: gpu}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, pause: 10d1h, times: 10, every: 1d, ask: {}, expect: {code: paused}, clocks: [{health: paused, underlying_health: ok}]}
  - {at: 11d, ask: {}, expect: {code: pool_spent}, clocks: [{health: ok}]}
  - {at: 14d, ask: {}, clocks: [{health: overdue}]}
---
name: a renamed file's clock retires, and one with another gate or branch does not
request: {step: Audit}
history:
  - {at: 0d, run: a, ask: {job: audit}}
  - {run: a, ask: {job: scan}, finish: {audit: success in Audit, scan: success in Audit}}
  - {at: 2d, file: nightly.yml, ask: {job: audit}, finish: {audit: success in Audit}}
  - {file: nightly.yml, event: push, branch: topic, ask: {job: scan}, finish: {scan: success in Audit}}
  - {at: 4d, clocks: [{job: scan, health: silent}, {job: audit, health: retired}, {workflow: nightly.yml, health: ok}, {health: ok}]}
---
name: a workflow that had the same gate all along is no renamed file
request: {job: audit, step: Audit}
history:
  - {at: 0d, file: nightly.yml, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, file: nightly.yml, ask: {}, clocks: [{workflow: audit.yml, health: silent}, {health: ok}]}
---
name: a job that only ever failed and is now skipped is failing, not miswired
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, times: 2, every: 1d, ask: {}, finish: {audit: skipped}, clocks: [{health: failing}]}
---
name: a damaged record is named, and the rest are served
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {file: other.yml, ask: {}, finish: {audit: success in Audit}, status: {unreadable: []}}
  - {at: 1d, store: damages audit.yml, status: {unreadable: audit.yml}, clocks: [{workflow: other.yml}]}
  - {ask: {}, expect: {code: not_due, degraded: true, warnings: damaged}, webhook: lost}
---
name: a damaged pool or pause is reported, and the grant is stored
pools: llm=5/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {run: first, ask: {scope: a}}
  - {store: damages pool/llm, run: second, ask: {scope: b}, expect: {code: first_run, warnings: damaged}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {pause: 1d, store: damages pauses, run: third, ask: {scope: c, pool: ""}, expect: {code: first_run, warnings: damaged}}
  - {ask: {scope: c, pool: ""}, expect: {code: in_flight}}
---
name: a grant that did not start its step neither ends a decline nor excuses the wait
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, ask: {}, finish: {audit: skipped}}
  - {at: 6d, ask: {}, finish: {audit: success before Audit}, clocks: [{health: declined}]}
  - {at: 8d1h, clocks: [{health: overdue}]}
---
name: a push with a longer interval does not excuse the wait
pools: gpu=1/52w
request: {job: audit, step: Audit, interval: 1d, pool: gpu, gated_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 4d, ask: {}}
  - {event: push, ask: {interval: 30d}, expect: {code: not_due}, clocks: [{health: overdue}]}
---
name: a job that is switched off stays declined, though one granted run shows nothing
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, times: 10, every: 1d, ask: {}, expect: {code: due}, finish: {audit: skipped}}
  - {at: 17d, ask: {}, finish: {other: success}, clocks: [{health: declined}]}
