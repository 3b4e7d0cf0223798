name: a push that runs one leg does not stand for the matrix
request: {job: audit, step: Audit, gated_events: schedule}
history:
  - {at: 0d, run: night, commit: a, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 5d, event: push, commit: b, ask: {}, finish: {audit (a): success in Audit}, clocks: [{last_run_at: 0d, last_success_at: 0d}]}
  - {at: 7d, check: {}, expect: {code: due, last_run_id: night, last_success_sha: a}}
  - {ask: {}, expect: {code: due, last_run_id: night, last_success_sha: a}}
---
name: a run by hand that spends as many legs counts, whatever they are called
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 5d, run: manual, event: workflow_dispatch, ask: {}, finish: {audit (c): success in Audit, audit (d): success in Audit}}
  - {at: 7d, ask: {}, expect: {code: not_due, last_run_id: manual, source: cache}}
  - {check: {}, expect: {code: not_due, last_run_id: manual}}
---
name: a leg that is listed but not spent does not make a run whole
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 3d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit, audit (b): skipped}}
  - {at: 4d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit, audit (b): success before Audit}}
  - {at: 5d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit, audit (b): failure before Audit}}
  - {at: 7d, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: the legs of a list's jobs add up
request: {job: [build, test], step: [Build, Test]}
history:
  - {at: 0d, ask: {}, finish: {build: success in Build, test: success in Test}}
  - {at: 5d, event: push, finish: {build: success in Build, test: skipped}}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: a scheduled run may shrink the matrix, and is then the measure
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_at: 7d}}
  - {at: 9d, event: push, finish: {audit (a): success in Audit}}
  - {at: 14d, ask: {}, expect: {code: not_due, last_run_at: 9d}}
---
name: an outside scheduler's dispatch is a scheduled run, and a forced one is not
request: {job: audit, step: Audit, bypass_events: none}
history:
  - {at: 0d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit, audit (c): success in Audit}}
  - {at: 7d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 8d, event: workflow_dispatch, ask: {force: true}, finish: {audit (a): success in Audit}}
  - {at: 9d, event: workflow_dispatch, ask: {}, expect: {code: not_due, last_run_at: 7d}}
---
name: a gated push is not a scheduled run
request: {job: audit, step: Audit, gated_events: "schedule, push"}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, event: push, ask: {}, expect: {code: due}, finish: {audit (a): success in Audit}}
  - {at: 8d, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: a forced tick is still a scheduled run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 3d, ask: {force: true}, finish: {audit (a): success in Audit}}
  - {at: 7d, ask: {}, expect: {code: not_due, last_run_at: 3d}}
---
name: a larger push is no measure for the next
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 1d, event: push, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 5d, event: push, finish: {audit (a): success in Audit}}
  - {at: 9d, ask: {}, expect: {code: not_due, last_run_at: 5d}}
---
name: a later scheduled run is no measure for an earlier push
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): failure in Audit}}
  - {at: 1d, event: push, commit: b, finish: {audit (a): success in Audit}}
  - {at: 8d, ask: {}, finish: {audit (a): success in Audit, audit (b): failure in Audit}}
  - {at: 9d, ask: {}, expect: {last_success_sha: b}}
---
name: a scheduled run that spent nothing is no measure
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, ask: {}, finish: {audit (a): failure before Audit}}
  - {at: 7d1h, event: push, finish: {audit (a): success in Audit}}
  - {at: 8d, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: a scheduled run is the measure for thirty days
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 29d23h, event: push, finish: {audit (a): success in Audit}, clocks: [{last_run_at: 0d}]}
  - {at: 30d1h, event: push, finish: {audit (a): success in Audit}, clocks: [{last_run_at: 30d1h}]}
  - {at: 31d, ask: {}, expect: {code: not_due}}
---
name: or for two intervals
request: {job: audit, step: Audit, interval: 20d, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 39d23h, event: push, finish: {audit (a): success in Audit}}
  - {at: 40d, ask: {peek: true}, expect: {code: due, last_run_at: 0d}}
  - {at: 40d1h, event: push, finish: {audit (a): success in Audit}}
  - {at: 41d, ask: {}, expect: {code: not_due}}
---
name: one leg by hand does not clear a red matrix
request: {job: audit, step: Audit, retry_interval: 2d}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): failure in Audit}}
  - {at: 1d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit}, clocks: [{health: failing, last_success_at: null}]}
  - {at: 2d, ask: {}, expect: {code: due, last_success_sha: null}}
---
name: a partial run's failure counts, and moves no anchor
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 3d, event: push, finish: {audit (a): failure in Audit}}
  - clocks: [{health: failing, failures: 1, last_failed_at: 3d, last_run_at: 0d}]
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: a partial run does not make a new commit idle
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d, gated_events: schedule}
history:
  - {at: 0d, commit: a, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, commit: b, event: push, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 3d, commit: b, ask: {}, expect: {code: due}}
---
name: a re-run of the failed leg is whole with the legs that it carries
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 3d, run: manual, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit, audit (b): failure before Audit}}
  - {at: 4d, run: manual, rerun: failed jobs, finish: {audit (b): success in Audit}, clocks: [{last_success_at: 4d}]}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_id: manual}}
---
name: one leg that is run twice is still one leg
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 3d, run: push, event: push, finish: {audit (a): failure in Audit}}
  - {at: 4d, run: push, rerun: all jobs, finish: {audit (a): success in Audit}}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: a push that was seen half done becomes whole
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, run: push, event: push, show: {audit (a): success in Audit, audit (b): running in Audit}}
  - {at: 7d1h, ask: {}, expect: {code: in_flight}}
  - {run: push, finish: {audit (b): success in Audit}, webhook: lost}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_id: push}}
---
name: a scheduled run that was seen half done is measured whole
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: night, ask: {}}
  - {run: night, show: {audit (a): success in Audit, audit (b): running in Audit}}
  - {at: 1h, ask: {}, expect: {code: not_due}}
  - {run: night, finish: {audit (b): success in Audit}, webhook: lost}
  - {at: 5d, event: push, finish: {audit (a): success in Audit}}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: each scope has its own measure
request: {job: audit, step: Audit, candidates: [api, web], counted_events: all}
history:
  - at: 0d
    select: {}
    finish: {"audit (scoped: api) (a)": success in Audit, "audit (scoped: api) (b)": success in Audit, "audit (scoped: web) (a)": success in Audit}
  - {at: 5d, event: push, finish: {"audit (scoped: api) (a)": success in Audit, "audit (scoped: web) (a)": success in Audit}}
  - {at: 7d, select: {}, expect: {codes: [due, not_due]}}
---
name: learning that a run was partial moves the clock back
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: night, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}, webhook: lost}
  - {at: 1d, event: push, finish: {audit (a): success in Audit}}
  - {run: night, webhook: arrives, clocks: [{last_run_at: 0d}]}
---
name: a push that would prove a skip sends one look for a scheduled run
request: {job: audit, step: Audit, gated_events: schedule}
history:
  - {at: 0d, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 8d, event: push, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 9d, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: the look for a scheduled run is not repeated
request: {job: audit, step: Audit, gated_events: schedule, counted_events: all}
history:
  - {at: 0d, event: push, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due, source: github}}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache}}
---
name: a look for a scheduled run that failed is made again
request: {job: audit, step: Audit, gated_events: schedule}
history:
  - {at: 0d, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 8d, event: push, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 9d, github: {path: /jobs, status: 500}, ask: {}, expect: {degraded: true}, finish: {audit: skipped}, webhook: lost}
  - {at: 10d, mended: true, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: the look for a scheduled run stays on the first page
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 8d, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 9d, event: push, finish: {audit (a): success in Audit}, lasted: 30m}
  - {at: 10d, ask: {}, expect: {code: not_due, calls: 2}}
---
name: a lost webhook does not leave an old, smaller run as the measure
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 7d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}, webhook: lost}
  - {at: 12d, event: push, finish: {audit (a): success in Audit}}
  - {at: 14d, ask: {}, expect: {code: due, last_run_at: 7d}}
---
name: a lost webhook does not leave an old, larger run as the measure
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, ask: {}, finish: {audit (a): success in Audit}, webhook: lost}
  - {at: 12d, event: push, finish: {audit (a): success in Audit}}
  - {at: 14d, ask: {}, expect: {code: not_due, last_run_at: 12d}}
---
name: many partial runs do not push their measure out of the record
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, times: 45, every: 1h, event: push, finish: {audit (a): success in Audit}}
  - {at: 6d, expired: true, ask: {}, expect: {code: not_due, last_run_at: 0d}}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: many whole pushes do not push the measure out of the record
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, times: 45, every: 1m, event: push, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 6d, expired: true, event: push, finish: {audit (a): success in Audit}}
  - {at: 9d, ask: {}, expect: {code: due}}
---
name: partial runs do not trip the brake or read as miswired
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 4d, times: 2, every: 1d, event: workflow_dispatch, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 6d, ask: {}, clocks: [{health: ok}]}
  - {at: 7d, ask: {}, expect: {code: due, warnings: []}}
---
name: a short scheduled run is still the measure of a long push
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 5d, event: push, finish: {audit (a): success in Audit}, lasted: 30m}
  - {at: 8d, check: {}, expect: {code: due, last_run_at: 0d}}
---
name: no scheduled run is sought once the push is too old to prove a skip
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, finish: {audit: success in Audit}}
  - {at: 1d, event: push, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 9d, ask: {}, expect: {code: due, calls: 1}}
---
name: an unexamined grant calls for a look only if it could be the push's measure
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 2d, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 3d, event: push, finish: {audit: success in Audit}}
  - {at: 4d, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 5d, ask: {}, expect: {code: not_due, source: cache}}
---
name: a scheduled run is the measure of an older run's later re-run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit}}
  - {at: 1d, run: push, event: push, finish: {audit: skipped}}
  - {at: 7d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}, webhook: lost}
  - {at: 12d, run: push, rerun: all jobs, finish: {audit (a): success in Audit}}
  - {at: 14d, ask: {}, expect: {code: due}}
---
name: the look for a measure reads only scheduled runs that could be it
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 1d, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 2d, finish: {audit: skipped}}
  - {at: 3d, event: push, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 4d, event: push, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 5d, run: later, finish: {audit: skipped}}
  - {at: 6d, check: {}, expect: {code: not_due, calls: 3}}
---
name: nor one that is too old or too new to be it
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 40d, event: push, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 41d, finish: {audit: skipped}}
  - {at: 42d, check: {}, expect: {code: not_due, calls: 2}}
---
name: a long or granted scheduled run is read, though a long measure is known
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [a, b]}, finish: {"audit (scoped: a)": success in Audit, "audit (scoped: b)": success in Audit}, lasted: 30m}
  - {at: 1d, finish: {"audit (scoped: a) (1)": success in Audit, "audit (scoped: a) (2)": success in Audit}, lasted: 30m, webhook: lost}
  - {at: 2d, ask: {scope: b, force: true}, finish: {"audit (scoped: b) (1)": success in Audit, "audit (scoped: b) (2)": success in Audit}, webhook: lost}
  - {at: 8d, event: push, finish: {"audit (scoped: a)": success in Audit, "audit (scoped: b)": success in Audit}, lasted: 30m, webhook: lost}
  - {at: 10d, select: {candidates: [a, b]}, expect: {codes: [due, due]}}
---
name: a scheduled run's legs in doubt are part of its measure
request: {job: audit, counted_events: push, retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success, audit (b): success}, lasted: 30m}
  - {at: 7d, finish: {audit (a): failure for 20m, audit (b): success before Audit}, lasted: 30m}
  - {at: 7d6h, event: push, finish: {audit (a): success in Audit}, lasted: 30m}
  - {at: 9d, ask: {}, expect: {code: due}}
---
name: legs whose steps have expired complete the measure of a run that was seen half done
request: {job: audit, counted_events: push}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success, audit (b): success}, lasted: 30m}
  - {at: 7d, run: weekly, show: {audit (a): success in Audit, audit (b): running, audit (c): running}}
  - {at: 7d10m, ask: {}, expect: {code: not_due}}
  - {at: 7d30m, run: weekly, finish: {audit (a): success stepless, audit (b): success stepless, audit (c): failure}}
  - {at: 13d, event: push, finish: {audit (a): success in Audit}, lasted: 30m}
  - {at: 14d, ask: {}, expect: {code: due}}
