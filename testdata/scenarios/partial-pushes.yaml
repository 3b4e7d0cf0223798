name: a partial run that fails brings the retry
request: {job: audit, step: Audit, counted_events: push, retry_interval: 2d}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, event: push, ask: {}, finish: {audit (a): failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: due, last_result: failure, effective_interval_days: 2}}
---
name: a backoff that rests on a push is checked against the cron's legs
request: {job: audit, step: Audit, counted_events: push, failure_interval: 30d, failure_limit: 1}
history:
  - {at: 0d, run: whole, finish: {audit (a): success in Audit, audit (b): success in Audit}, webhook: lost}
  - {at: 8d, event: push, ask: {}, finish: {audit (a): failure before Audit}}
  - {at: 9d, ask: {}, expect: {code: due, last_run_id: whole}}
---
name: a look that GitHub fails has not shown that a push was whole
request: {job: audit, step: Audit, counted_events: push}
history:
  - {at: 0d, run: whole, finish: {audit (a): success in Audit, audit (b): success in Audit}, webhook: lost}
  - {at: 7d, event: push, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 8d, github: {path: audit.yml/runs, status: 403}, ask: {}, expect: {degraded: true}}
  - {at: 9d, mended: true, ask: {}, expect: {code: due, last_run_id: whole}}
---
name: a partial run does not meet an operator's request
request: {job: audit, step: Audit, counted_events: push}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, due: "", event: push, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 2d, ask: {}, expect: {code: requested}}
---
name: nor is it a turn that the cron has missed
request: {job: audit, step: Audit, counted_events: push}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 6d, ask: {}, expect: {code: not_due}}
  - {at: 6d18h, event: push, ask: {}, finish: {audit (a): success in Audit}, outlook: {late_at: null, expected_at: 7d}}
---
name: a tick that died early does not make a whole run of one leg
request: {job: audit, step: Audit, counted_events: push}
history:
  - {at: 0d, run: whole, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, ask: {}, finish: {audit (a): failure before Audit, audit (b): failure before Audit}}
  - {at: 7d1h, event: push, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 8d, ask: {}, expect: {code: due, last_run_id: whole, last_result: failure}}
