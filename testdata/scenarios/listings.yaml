name: a listing that is weeks behind is incomplete
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}}
  - {at: 30d, unlisted: true, finish: {audit: success in Audit}}
  - {at: 31d, unlisted: true, ask: {peek: true}, expect: {code: history_incomplete, should_run: true, degraded: true}}
  - {unlisted: true, check: {}, expect: {code: due, degraded: false}}
  - {mended: true, ask: {}, expect: {code: not_due}}
---
name: a listing that lacks only the last hour is not stale
request: {job: audit, step: Audit, peek: true}
history:
  - {at: 0d, finish: {audit: skipped}}
  - {at: 59m, unlisted: true, ask: {}, expect: {code: first_run, degraded: false}}
  - {at: 1h1m, unlisted: true, ask: {}, expect: {code: history_incomplete}}
---
name: a stale listing may still prove a skip
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}}
  - {at: 2d, unlisted: true, ask: {}, expect: {code: not_due}}
---
name: an old run's re-run need not be on the first page, and a run that waited long may be all of it
request: {job: audit, step: Audit, peek: true}
history:
  - {at: 0d, run: old, unlisted: true, finish: {audit: skipped}}
  - {at: 1d, run: slow, show: {}}
  - {at: 2d, run: old, rerun: all jobs, ask: {}, expect: {code: first_run, degraded: false}}
  - {run: slow, ask: {}, expect: {code: first_run, degraded: false}}
---
name: a rate limit that names no time is left alone for a minute, by the whole installation
request: {job: audit, step: Audit, peek: true}
history:
  - {at: 0s, github: {status: 429, times: 1}, ask: {}, expect: {code: history_unreadable, calls: 1}}
  - {at: 59s, repo: neighbour, ask: {}, expect: {code: history_unreadable, calls: 0}}
  - {at: 1m, ask: {}, expect: {code: first_run}}
---
name: a long run that proves the skip spares the short ones
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: real, finish: {audit: success in Audit}, lasted: 1m56s}
  - {at: 1h, times: 95, every: 1h, finish: {audit: skipped}, lasted: 1m55s, webhook: lost}
  - {at: 4d, check: {}, expect: {code: not_due, last_run_id: real, calls: 2}}
  - {ask: {}, expect: {code: not_due, last_run_id: real, calls: 2}}
---
name: a short real run is found once the long ones prove nothing
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 3d, run: quick, finish: {audit: success in Audit}}
  - {at: 4d, finish: {audit: skipped, docs: success}, lasted: 30m}
  - {at: 5d, ask: {}, expect: {code: not_due}}
  - {at: 8d, check: {}, expect: {code: not_due, last_run_id: quick}}
  - {ask: {}, expect: {code: not_due, last_run_id: quick}}
---
name: short runs are read under a retry, idle or failure interval
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 1d, run: quick, finish: {audit: failure in Audit}}
  - {at: 3d, check: {retry_interval: 1d}, expect: {code: due}}
  - {check: {interval: 1d, idle_interval: 30d, changed_at: 0d}, expect: {code: due}}
  - {check: {failure_interval: 30d}, expect: {code: not_due, last_run_id: quick}}
---
name: a five-minute cron reaches its last run, pages back
request: {job: audit, step: Audit, interval: 30d, tick: 5m}
history:
  - {at: 0d, run: real, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 1h, times: 560, every: 5m, finish: {audit: skipped}, webhook: lost}
  - {at: 2d, check: {}, expect: {code: not_due, last_run_id: real, degraded: false, calls: 7}}
---
name: looks that run out of requests keep their progress
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: real, finish: {audit: success in Audit}}
  - {at: 1h, times: 400, every: 5m, finish: {audit: skipped}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: history_incomplete, degraded: true, calls: at most 300}, finish: {audit: skipped}}
  - {at: 3d, ask: {}, expect: {code: not_due, last_run_id: real, calls: at most 130}}
---
name: a pull request's look ends at the third page, and is complete there
request: {job: audit, step: Audit, gated_events: "pull_request, push", peek: true}
history:
  - {at: 0d, event: pull_request, branch: topic, finish: {audit: success in Audit}}
  - {at: 1h, times: 298, event: pull_request, branch: other, finish: {}, webhook: lost}
  - {event: pull_request, branch: topic, ask: {}, expect: {code: not_due, calls: 4}, webhook: lost}
  - {event: pull_request, branch: topic, ask: {}, expect: {code: first_run, degraded: false, calls: 4}, webhook: lost}
  - {event: push, branch: topic, ask: {}, expect: {code: not_due}}
