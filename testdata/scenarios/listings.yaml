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
  - {check: {interval: 1d, idle_interval: 30d}, expect: {code: due}}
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
---
name: a rate limit ends a look, and names itself
request: {job: audit, step: Audit}
history:
  - {times: 3, finish: {audit: skipped}}
  - {github: {path: /jobs, status: 429, times: 1}, check: {}, expect: {code: history_unreadable, calls: 2, reason: "429"}, webhook: lost}
---
name: a run that is listed twice, or with no time, does not end or double the look
request: {job: audit, step: Audit, counted_events: all}
history:
  - {finish: {audit: skipped}}
  - github:
      path: audit.yml/runs
      status: 200
      body: '{"workflow_runs": [{"id": 1002, "head_branch": "main"}, {"id": 1002, "head_branch": "main", "status": "completed"}]}'
    check: {}
    expect: {code: first_run, calls: 2}
---
name: only the first page can show that a listing is behind
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 101, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 1d, ask: {}, expect: {code: first_run, calls: 2}}
---
name: under a retry interval the listing goes on to the last success, and no further
request: {job: audit, step: Audit, retry_interval: 2d, max_retries: 1}
history:
  - {at: 0d, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 1h, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 2h, finish: {audit: failure in Audit}, lasted: 30m}
  - {at: 3h, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 4h, finish: {audit: failure in Audit}, lasted: 30m}
  - {at: 5h, check: {branch: main}, expect: {effective_interval_days: 7, calls: 4}}
---
name: an unlisted grant that could undo a skip is sought, though two have followed it
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, unlisted: true, ask: {force: true}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 2d, times: 2, ask: {force: true}, finish: {audit: skipped}}
  - {at: 3d, ask: {}, expect: {code: due}}
---
name: a grant of another branch calls for no look under a retry interval
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, branch: topic, claims: {ref: refs/heads/main}, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {source: cache}}
---
name: a half-read run from before the last success calls for no look
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, show: {audit (a): success in Audit, audit (b): running in Audit}}
  - {at: 1h, ask: {}}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {source: cache}}
---
name: a read that failed is named before a listing that is behind
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}}
  - {at: 1d, github: {path: /jobs, status: 403}, unlisted: true, ask: {peek: true}, expect: {code: history_unreadable}}
---
name: the listing stops at the first page that reaches past the interval
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 101, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 9d, ask: {}, expect: {calls: 1}}
---
name: a read that fails does not end the look
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}}
  - {at: 1d, finish: {audit: skipped}}
  - {github: {path: /jobs, status: 403, times: 1}, check: {}, expect: {code: not_due}}
---
name: of the runs that can only date the last one, the long are read first
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 1d, finish: {audit: success in Audit}}
  - {at: 20d, check: {}, expect: {last_run_at: 1d, calls: 3}}
---
name: an unfinished run is read before the next page
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 1h, show: {audit: success in Audit}}
  - {check: {branch: main}, expect: {code: not_due, calls: 2}}
