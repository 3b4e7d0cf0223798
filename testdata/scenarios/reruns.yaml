name: a run that is granted twice with two fingerprints saw neither for certain
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {run: a, ask: {fingerprint: v1}}
  - {run: a, ask: {fingerprint: v2}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {fingerprint: v1, peek: true}, expect: {code: due}}
  - {ask: {fingerprint: v2}, expect: {code: due}}
---
name: a run that is granted twice with one fingerprint saw it
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d, fingerprint: v1}
history:
  - {run: a, ask: {}}
  - {run: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: idle}}
---
name: an earlier attempt did not see the re-run's fingerprint
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 0d, run: a, ask: {fingerprint: v1}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, run: a, rerun: all jobs, ask: {fingerprint: v2}, finish: {audit: skipped}}
  - {at: 2d, ask: {fingerprint: v2}, expect: {code: due}}
---
name: a loop does not count for an attempt before its grant
request: {job: audit, step: Audit, limit: 1}
history:
  - {at: 0d, run: a, select: {candidates: [api, web]}, finish: {audit: success in Audit}}
  - {at: 1d, run: a, rerun: all jobs, select: {candidates: [web]}, finish: {audit: failure before Audit}}
  - {at: 2d, select: {candidates: [api, web]}, expect: {codes: [not_due, first_run]}}
---
name: a loop does not count for a scope that its re-run was refused
request: {job: audit, step: Audit, limit: 1}
history:
  - {at: 0d, run: a, select: {candidates: [api]}, finish: {audit: failure in Audit}}
  - {at: 1d, run: a, rerun: all jobs, select: {candidates: [web, api]}, expect: {selected: [web]}, finish: {audit: success in Audit}}
  - {at: 2d, select: {candidates: [api, web]}, expect: {codes: [first_run, not_due]}}
---
name: a loop does not count for a scope that its re-run left out
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, select: {candidates: [api, web]}, finish: {audit: failure in Audit}}
  - {at: 1d, run: a, rerun: all jobs, select: {candidates: [web]}, finish: {audit: success in Audit}}
  - {at: 2d, select: {candidates: [api, web]}, expect: {codes: [first_run, not_due]}}
---
name: a loop's re-run of failed jobs acts on the same grants
request: {job: audit, step: Audit, candidates: [api, web]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: failure in Audit}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit: success in Audit}}
  - {at: 2d, select: {}, expect: {codes: [not_due, not_due]}}
---
name: a loop's attempt before a refusal still counts
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, pause: 2d, run: a, rerun: all jobs, select: {}, expect: {codes: [paused]}, finish: {audit: success in Audit}}
  - {at: 3d, select: {}, expect: {decisions: [{code: not_due, last_run_at: 3s}]}}
---
name: a second refusal does not make the first refused attempt count
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: failure in Audit}}
  - {at: 1d, pause: 3d, run: a, rerun: all jobs, select: {}, finish: {audit: success in Audit}}
  - {at: 2d, run: a, rerun: all jobs, select: {}, finish: {audit: success in Audit}}
  - {at: 3d, select: {}, expect: {codes: [first_run]}}
---
name: a later grant does not make a refused attempt count
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: failure in Audit}}
  - {at: 1d, pause: 2d, run: a, rerun: all jobs, select: {}, finish: {audit: success in Audit}}
  - {at: 2d, run: a, rerun: all jobs, select: {}, expect: {selected: [api]}, finish: {audit: failure in Audit}}
  - {at: 3d, select: {}, expect: {codes: [first_run]}}
---
name: a later grant keeps the granted attempt before it
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, run: a, rerun: all jobs, select: {}, finish: {audit: failure in Audit}}
  - {at: 2d, select: {}, expect: {decisions: [{code: not_due, last_run_at: 3s}]}}
---
name: an attempt that is refused and then granted counts
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0h, run: a, select: {}}
  - {pause: 1h, run: a, select: {}, expect: {codes: [paused]}}
  - {at: 1h, run: a, select: {}, expect: {selected: [api]}, finish: {audit: success in Audit}}
  - {at: 1d, select: {}, expect: {codes: [not_due]}}
---
name: a slow request of an earlier attempt takes no grant away
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0h, run: a, finish: {audit: cancelled before Audit}}
  - {run: a, rerun: all jobs, select: {}}
  - {pause: 1h, run: a, claims: {run_attempt: "1"}, select: {}, expect: {codes: [paused]}, finish: {audit: success in Audit}}
  - {at: 1d, select: {}, expect: {codes: [not_due]}}
---
name: two selects of one re-run keep each other's grants
request: {job: audit, step: Audit}
history:
  - {run: a, finish: {audit: failure before Audit}}
  - {run: a, rerun: all jobs, select: {candidates: [api]}}
  - {run: a, select: {candidates: [web]}, finish: {audit: success in Audit}}
  - {at: 1d, select: {candidates: [api, web]}, expect: {codes: [not_due, not_due]}}
---
name: a loop's re-run that asks about one scope may have lost its answer about another
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {scope: api}}
  - {run: a, ask: {scope: web}, finish: {audit: failure before Audit}}
  - {at: 1h, run: a, rerun: failed jobs, ask: {scope: web}, finish: {audit: success in Audit}}
  - {at: 1d, select: {candidates: [api, web]}, expect: {codes: [first_run, not_due]}}
---
name: a re-run is a new asker, which waits for another holder
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {}, finish: {audit: failure before Audit}, webhook: lost}
  - {run: b, ask: {force: true}}
  - {run: a, rerun: all jobs, ask: {}, expect: {code: in_flight, reason: "@b"}}
---
name: the late webhook of a first attempt does not end the re-run's grant
request: {job: audit, step: Audit}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: held}
  - {at: 2h, run: a, rerun: all jobs, ask: {}, webhook: released}
  - {ask: {}, expect: {code: in_flight}}
---
name: a late webhook shows a re-run's unfinished jobs as no success
request: {job: audit, step: Audit}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit (a): failure before Audit}, webhook: held}
  - {at: 2h, run: a, rerun: all jobs, show: {audit (a): success in Audit, audit (b): running in Audit}, webhook: released}
  - clocks: [{last_success_at: null}]
  - {run: a, finish: {audit (b): success in Audit}, clocks: [{last_success_at: 2h3s}]}
---
name: the asking run's own failure uses up no retry
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, run: a, ask: {}, finish: {audit: failure in Audit}}
  - {at: 2d, run: a, rerun: all jobs, ask: {}, expect: {code: due}}
---
name: a failure that spent nothing uses up no retry
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 1}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 2d, ask: {}, expect: {code: due}}
---
name: a loop counts once its attempt is over, though a re-run is going
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: success in Audit, publish: failure}, webhook: lost}
  - {at: 1d, run: a, rerun: failed jobs, show: {publish: running}}
  - {select: {}, expect: {codes: [not_due]}}
---
name: an unmarked job of a run that was granted the whole repository stands for that alone
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {}}
  - {run: a, ask: {scope: api}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
  - {ask: {scope: api}, expect: {code: first_run}}
---
name: a re-run whose answer was lost did not see the stored fingerprint
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 0d, run: a, ask: {fingerprint: v1}, finish: {audit: failure before Audit}}
  - {at: 1h, store: full, run: a, rerun: all jobs, ask: {fingerprint: v2}}
  - {mended: true, run: a, finish: {audit: success in Audit}}
  - {at: 2d, ask: {fingerprint: v1}, expect: {code: due}}
---
name: a re-run that was granted saw its fingerprint, though the first attempt was refused
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d, fingerprint: v1}
history:
  - {at: 0d, pause: 1h, run: a, ask: {}, finish: {audit: skipped}}
  - {at: 1h, run: a, rerun: all jobs, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: idle}}
---
name: a loop that is its run's only job asks again in every re-run
request: {job: gate, step: Audit, limit: 1}
history:
  - {at: 0d, run: a, select: {candidates: [api]}, finish: {gate: failure in Audit}}
  - {at: 1d, store: down, run: a, rerun: all jobs, select: {candidates: [web, api]}}
  - {mended: true, run: a, finish: {gate: success in Audit}}
  - {at: 2d, select: {candidates: [api]}, expect: {codes: [first_run]}}
---
name: so does one that was going when the grant was made
request: {job: audit, step: Audit, limit: 1}
history:
  - {at: 0d, run: a, select: {candidates: [api]}, finish: {audit: "failure in Audit, from 0d"}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit: success in Audit}}
  - {at: 2d, select: {candidates: [api]}, expect: {codes: [first_run]}}
---
name: a job that was skipped, or began after the loop, did not ask for its re-run
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, select: {}, finish: {audit: failure in Audit, notify: skipped, publish: skipped}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit: success in Audit, notify: skipped, publish: "success from 1d1m"}}
  - {at: 2d, select: {}, expect: {codes: [not_due]}}
---
name: a leg of the loop that had ended before the grant did not ask
request: {job: "audit*", step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, show: {audit setup: success}}
  - {at: 5m, run: a, select: {}, finish: {audit: "failure in Audit, from 6m"}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit: success in Audit}}
  - {at: 2d, select: {}, expect: {codes: [not_due]}}
---
name: a re-run within the same second is not a copy
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {}, finish: {audit: failure before Audit}}
  - {run: a, rerun: all jobs, ask: {}, finish: {audit: failure before Audit}, clocks: [{failures: 2}]}
---
name: a re-run that carries the job that asked has not asked again, whatever else it runs
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, run: a, show: {}}
  - {at: 10s, run: a, select: {}, finish: {audit: "failure in Audit, from 1m", build: "failure from 30s"}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {build: success, audit: "success in Audit, from 1d1m"}}
  - {at: 2d, select: {}, expect: {codes: [not_due]}}
