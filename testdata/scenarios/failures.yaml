name: a job that always dies early backs off, tries once an interval, and recovers by one success
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, counted_events: all}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run, warnings: []}, finish: {audit: failure before Audit}}
  - at: 3d
    ask: {}
    expect: {code: backing_off, should_run: false, next_due_at: 8d12h, source: cache, warnings: until it succeeds}
    clocks: [{health: failing, next_due_at: 8d12h, last_code: backing_off}]
  - {at: 8d11h59m59s, ask: {}, expect: {code: backing_off}}
  - {at: 8d12h, ask: {}, expect: {code: first_run, warnings: until it succeeds}, finish: {audit: failure before Audit}}
  - {at: 10d, ask: {}, expect: {code: backing_off, next_due_at: 15d}}
  - {at: 11d, event: workflow_dispatch, ask: {}, expect: {code: bypassed}, finish: {audit: success in Audit}}
  - {at: 12d, ask: {}, expect: {code: due, warnings: []}}
---
name: spent and unspent failures count alike, and a success starts the count again
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 2}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 3d, ask: {}, expect: {code: due}, finish: {audit: skipped}}
  - {at: 4d, ask: {}, expect: {code: due}, finish: {audit: cancelled in Audit}}
  - {at: 4d1h, ask: {}, expect: {code: not_due, next_due_at: 10d12h}}
  - {at: 5d, ask: {}, expect: {code: backing_off, next_due_at: 10d12h}}
  - {pause: 6d, ask: {}, expect: {code: backing_off}}
---
name: a failure interval shorter than the interval brings nothing forward
request: {job: audit, step: Audit, failure_interval: 2d, failure_limit: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due, next_due_at: 6d12h}}
---
name: backing off ends the retries
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 5, failure_interval: 4d, failure_limit: 2}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, expect: {should_run: true}, finish: {audit: failure in Audit}}
  - {at: 2d, ask: {}, expect: {code: backing_off}}
  - {at: 5d, ask: {}, expect: {code: due}}
---
name: with an interval of 0 it is the only throttle
request: {job: audit, step: Audit, interval: 0, failure_interval: 7d, failure_limit: 1}
history:
  - {at: 0d, ask: {}, expect: {code: first_run}, finish: {audit: success in Audit}}
  - {at: 1h, ask: {}, expect: {code: due}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 2h, ask: {}, expect: {code: backing_off}}
---
name: check finds the failures in the history
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d}
history:
  - {at: 0d, times: 2, every: 1d, finish: {audit: failure before Audit}}
  - {at: 2d, run: a, check: {}, expect: {code: first_run}, finish: {audit: failure in Audit}}
  - {at: 4d, check: {}, expect: {code: backing_off, next_due_at: 8d12h}}
---
name: failures that are an interval apart are all found
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d}
history:
  - {at: 0d, times: 3, every: 7d, finish: {audit: failure in Audit}}
  - {at: 16d, check: {}, expect: {code: backing_off}}
---
name: a lost webhook does not hide the success that ends it
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: due}}
---
name: nor a success among the failures
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 2}
history:
  - {at: 0d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: due}}
---
name: an unexamined grant from before the failures calls for no look
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: backing_off, source: cache}}
---
name: partial runs neither add to the count nor end it
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 2}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): failure in Audit}}
  - {at: 1h, event: push, finish: {audit (b): failure in Audit}}
  - {at: 1d, ask: {}, expect: {code: due}, finish: {audit (a): success in Audit, audit (b): failure in Audit}}
  - {at: 1d1h, event: push, finish: {audit (a): success in Audit}}
  - {at: 1d2h, event: push, finish: {audit (b): failure in Audit}}
  - {at: 2d, ask: {}, expect: {code: backing_off, next_due_at: 7d12h}}
---
name: pushes that die early in a part of the matrix do not hold the nightly back
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 2}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1h, times: 2, every: 1h, event: push, finish: {audit (a): failure before Audit}}
  - {at: 1d, ask: {}, expect: {code: due}}
---
name: a re-run is not held back by its own failure
request: {job: audit, step: Audit, failure_interval: 7d, failure_limit: 1}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1h, run: a, rerun: all jobs, ask: {}, expect: {code: first_run}}
---
name: the limit is from 1 to 20, and twenty failures are remembered
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 20}
history:
  - {ask: {failure_limit: 0}, expect: {error: failure_limit}}
  - {ask: {failure_limit: 21}, expect: {error: failure_limit}}
  - {at: 1d, times: 20, every: 1d, ask: {}, expect: {should_run: true}, finish: {audit: failure before Audit}}
  - {at: 21d, ask: {}, expect: {code: backing_off}}
---
name: a candidate that backs off leaves its place to the others
request: {job: audit, step: Audit, failure_interval: 7d, failure_limit: 1, limit: 1, candidates: [api, web]}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: api)": failure before Audit}}
  - {at: 1d, select: {}, expect: {codes: [backing_off, first_run], warnings: until it succeeds}}
---
name: a long failure interval keeps its clock
request: {job: audit, step: Audit, failure_interval: 100d, failure_limit: 1}
history:
  - {ask: {}, finish: {audit: failure before Audit}}
  - {at: 95d, expired: true, ask: {}, expect: {code: backing_off}}
---
name: a push's failure sends a look for a scheduled run before it holds the nightly back
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 1, gated_events: schedule}
history:
  - {at: 0d, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, event: push, ask: {}, finish: {audit (a): failure before Audit}}
  - {at: 2d, ask: {}, expect: {code: due}}
