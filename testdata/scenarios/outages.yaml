name: a long outage starts only what is due, and then once an interval
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, github: {status: 500}, ask: {}, expect: {code: not_due, degraded: false}}
  - {at: 7d, ask: {}, expect: {code: history_unreadable, should_run: true, degraded: true, calls: 3, reason: "3 attempts: HTTP 500"}, webhook: lost}
  - {at: 7d1h, ask: {}, expect: {code: in_flight, degraded: true}}
  - {at: 8d, ask: {}, expect: {code: history_unreadable}, webhook: lost}
  - {at: 9d, ask: {}, expect: {code: unproven, warnings: could not be read}}
  - {at: 15d, ask: {}, expect: {code: history_unreadable}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 16d, mended: true, ask: {}, expect: {code: not_due, last_run_at: 15d, warnings: []}}
---
name: a blip is retried
request: {job: audit, step: Audit, peek: true}
history:
  - {finish: {audit: success in Audit}}
  - {github: {path: /runs, status: 502, times: 2}, ask: {}, expect: {code: not_due, degraded: false, calls: 4}}
---
name: a reset connection gets three attempts, and the one that met a kept connection is sent twice
request: {job: audit, step: Audit, peek: true}
history:
  - {ask: {}}
  - {github: {reset: true}, ask: {}, expect: {code: history_unreadable, calls: 4, reason: 3 attempts}}
---
name: a refusal and a reply with no list are final
request: {job: audit, peek: true}
history:
  - {github: {status: 429, times: 1}, ask: {}, expect: {code: history_unreadable, calls: 1, reason: "1 attempt: HTTP 429"}}
  - {at: 59s, ask: {}, expect: {code: history_unreadable, calls: 0, reason: no more requests until}}
  - {at: 1m, github: {status: 200, body: "{}", times: 1}, ask: {}, expect: {code: history_unreadable, calls: 1}}
  - {github: {status: 200, body: "<html>", times: 1}, ask: {}, expect: {code: history_unreadable, calls: 1}}
---
name: four retries are shared by the whole decision
request: {job: audit, step: Audit}
history:
  - {finish: {}}
  - {finish: {}}
  - {finish: {}}
  - {github: {path: /jobs, status: 503}, ask: {}, expect: {code: history_unreadable, calls: 8}, webhook: lost}
---
name: GitHub is left alone for as long as it asks
request: {job: audit, peek: true}
history:
  - {github: {status: 403, header: {Retry-After: "600"}, times: 1}, ask: {}, expect: {code: history_unreadable, calls: 1}}
  - {at: 9m, ask: {}, expect: {code: history_unreadable, calls: 0, reason: no more requests}}
  - {at: 10m, ask: {}, expect: {code: first_run}}
