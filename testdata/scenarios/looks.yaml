name: an unexamined grant from before the last success calls for no look
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache, calls: 0}}
---
name: the asking run's own grant calls for no look
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: twice, ask: {force: true}}
  - {run: twice, ask: {}, expect: {code: not_due, source: cache, calls: 0}}
---
name: the anchor's own run calls for a look, though its grant is older than the anchor
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit (linux): skipped, build: failure}, webhook: lost}
  - {at: 1d, run: a, rerun: failed jobs, show: {audit (linux): success in Audit}}
  - {at: 1d1h, ask: {}, expect: {code: not_due, last_run_at: 1d}}
  - {run: a, finish: {audit (macos): failure in Audit}, webhook: lost}
  - {at: 3d, ask: {}, expect: {code: due}}
---
name: a run that never asked and was seen half done may have failed since
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, show: {audit (linux): success in Audit, audit (macos): running in Audit}}
  - {at: 1h, ask: {}, expect: {code: not_due, source: github, last_success_sha: null}}
  - {run: a, finish: {audit (macos): failure in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: not_due, source: github, last_result: failure}}
  - {ask: {}, expect: {code: not_due, source: cache}}
  - {ask: {retry_interval: 1d}, expect: {code: due}}
---
name: under a plain interval an unexamined grant calls for no look
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache}}
---
name: an idle clock does not look for a run that may still be going
request: {job: audit, step: Audit, interval: 1h, tick: 1h, idle_interval: 30d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: going, ask: {force: true}}
  - {at: 1d2h, ask: {}, expect: {code: idle, source: cache}}
  - {at: 1d6h, ask: {}, expect: {code: idle, source: github}}
---
name: a new grant makes its run unexamined again
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {scope: web}, finish: {"audit (scoped: web)": success in Audit}}
  - {run: a, ask: {scope: api}, expect: {code: first_run}, finish: {"audit (scoped: api)": success in Audit}, webhook: lost}
  - {at: 1d, ask: {scope: api}, expect: {code: not_due, last_run_id: a}}
---
name: a granted run that the listing lacks is read by its id
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, unlisted: true, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, ask: {}, expect: {code: not_due, last_run_id: a, calls: 3}}
---
name: of the unlisted grants that have lapsed, only the last two are sought
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 3, every: 1d, unlisted: true, ask: {force: true}, finish: {audit: skipped}, webhook: lost}
  - {at: 3d, expired: true, ask: {}, expect: {calls: 3}}
---
name: a lapsed grant from before the anchor is not sought
request: {job: audit, step: Audit}
history:
  - {at: 0d, unlisted: true, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 8d, ask: {}, expect: {code: due, calls: 1}}
---
name: a live grant from before the anchor is sought when it would hold the gate
request: {job: audit, step: Audit, interval: 1h, tick: 1h}
history:
  - {at: 0h, unlisted: true, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {at: 1h, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 3h, ask: {}, expect: {code: due}}
---
name: a live grant from before the anchor is not sought once a skip is proved
request: {job: audit, step: Audit}
history:
  - {at: 0h, unlisted: true, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {at: 1h, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 3h, ask: {}, expect: {code: not_due, calls: 2}}
---
name: an unlisted run that has been examined is not sought, nor is the asking run
request: {job: audit, step: Audit}
history:
  - {at: 0d, unlisted: true, ask: {}, finish: {audit: skipped}}
  - {at: 1d, run: own, unlisted: true, ask: {force: true}}
  - {event: push, branch: topic, finish: {}}
  - {run: own, ask: {}, expect: {code: first_run, calls: 1}}
---
name: a look reads nothing for a candidate that the store has answered
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}}
  - {at: 1d, ask: {scope: api, force: true}, finish: {"audit (scoped: api)": skipped}, webhook: lost}
  - {at: 2d, unlisted: true, ask: {scope: api, force: true}, finish: {"audit (scoped: api)": skipped}, webhook: lost}
  - {at: 3d, select: {candidates: [api]}, expect: {calls: 0}}
  - {ask: {scope: web, peek: true}, expect: {code: first_run}}
  - select: {candidates: [api, web]}
    expect: {decisions: [{code: not_due, source: cache, warnings: []}, {code: first_run, source: github}]}
    clocks: [{scope: api, health: ok}, {scope: web}]
---
name: failures that are no longer retried end the search for more
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 1d, times: 2, every: 1d, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 4d, ask: {}, expect: {code: not_due, source: cache}}
---
name: a lost success among failures gives the retries back
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, ask: {force: true}, finish: {audit: failure before Audit}}
  - {at: 3d, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 5d, ask: {}, expect: {code: due}}
---
name: the asking run's own failure does not hide a lost success
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 3d, run: own, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 5d, run: own, rerun: all jobs, ask: {}, expect: {code: due}}
---
name: the first page dates the last run, however old
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: old, finish: {audit: success in Audit}}
  - {at: 40d, ask: {}, expect: {code: due, last_run_id: old, days_since: 40}}
---
name: a later page is read only as far back as the interval
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: success in Audit}, webhook: lost}
  - {at: 20d, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {ask: {peek: true}, expect: {code: first_run, calls: 2}}
  - {ask: {peek: true, interval: 30d, branch: main}, expect: {code: not_due, last_run_at: 0d}}
---
name: a granted run on a later page is read, however old
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 20d, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: an old run that is unfinished on a later page can hold the gate
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: approved late, show: {}}
  - {at: 20d, run: approved late, show: {audit: "running in Audit, from 20d"}}
  - {times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {ask: {}, expect: {code: in_flight}}
---
name: a run from before the anchor is read only if it is unfinished and the job is due
request: {job: audit, step: Audit, interval: 2h, tick: 1h}
history:
  - {at: 0h, finish: {audit: skipped}}
  - {at: 1h, show: {audit: running in Audit}}
  - {at: 2h, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 5h, ask: {}, expect: {code: in_flight, calls: 2}}
