name: dying before the costly step moves no clock, and failing in it does
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, ask: {}, expect: {code: first_run}, finish: {audit: failure in Audit}}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_at: 1d, last_success_sha: null}}
---
name: a timeout in the costly step was paid for
request: {job: audit, step: Audit}
history:
  - {finish: {audit: cancelled in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
---
name: a green job counts only if it reached the named step
request: {job: audit, peek: true}
history:
  - {finish: {audit: success before Audit}, lasted: 5m}
  - {ask: {step: Audit}, expect: {code: first_run}}
  - {ask: {}, expect: {code: not_due}}
---
name: with no job, the gate is the finder
history:
  - {at: 0d, finish: {"groom / Audit — finder": failure in Run finder, "groom / audit_find (scoped: api)": success}}
  - {at: 1d, finish: {"pathfinder / Gate": success, "groom / audit_find": success}}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_at: 0d}}
  - {ask: {path: ./api/}, expect: {code: not_due, scope: api}}
---
name: a job carried into a re-run keeps its own date
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit, publish: failure}}
  - {at: 6d, run: a, rerun: failed jobs, finish: {publish: success}}
  - {at: 7d, ask: {}, expect: {code: due, days_since: 7}}
---
name: a re-run of an older run is the newest anchor
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: old, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, run: old, rerun: failed jobs, finish: {audit: success in Audit}, webhook: lost}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_id: old, last_run_at: 7d}}
---
name: re-running the run that did the work does it again
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: a, rerun: all jobs, ask: {}, expect: {should_run: true}}
---
name: forks and other branches cannot silence the job
request: {job: audit, step: Audit, counted_events: all}
history:
  - {fork: true, event: pull_request_target, ask: {}, finish: {audit: success in Audit}}
  - {branch: experiment, event: push, ask: {}, finish: {audit: success in Audit}}
  - {at: 1h, ask: {branch: "*"}, expect: {code: not_due}}
  - {ask: {}, expect: {code: first_run}}
---
name: a finished job of an unfinished run counts
request: {job: audit, step: Audit}
history:
  - {show: {audit: success in Audit, deploy: running}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
---
name: a run from the future is no evidence until its time has come
request: {job: audit, step: Audit}
history:
  - {at: 1d, finish: {audit: success in Audit}}
  - {at: 0d, ask: {}, expect: {code: first_run}}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_at: 1d}}
---
name: a job that both asks and works is judged by its grants
request: {job: gate}
history:
  - {at: 0d, finish: {}}
  - {at: 1d, run: real, ask: {}, expect: {code: first_run, warnings: "`step`"}, finish: {}}
  - {at: 5d, ask: {}, expect: {code: not_due}}
  - {at: 6d, finish: {}, webhook: free}
  - {at: 8d, ask: {}, expect: {code: due, last_run_id: real}}
---
name: old runs prove nothing while the asking run cannot be read
request: {job: audit}
history:
  - {finish: {audit: success}}
  - {at: 1d, github: {path: /jobs, status: 403, times: 1}, ask: {peek: true}, expect: {code: history_unreadable}}
  - {ask: {}, expect: {code: not_due}}
---
name: gates that differ in their step keep their own clocks
request: {job: audit}
history:
  - {run: a, ask: {step: Scan}}
  - {run: a, ask: {step: Report}, finish: {audit: "success in Scan, before Report"}}
  - {at: 1d, ask: {step: Scan}, expect: {code: not_due}}
  - {ask: {step: Report}, expect: {code: first_run}}
---
name: a step may be named for the finder
request: {step: Scan}
history:
  - {finish: {finder: success in Scan}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
---
name: only the finder's gate takes the scoped finder's name, and no other scoped job
history:
  - {finish: {"lint (scoped: api)": success, "audit_find (scoped: web)": success in Audit}}
  - {at: 1d, ask: {scope: api}, expect: {code: first_run}}
  - {ask: {scope: web, job: scan, step: Audit}, expect: {code: first_run}}
---
name: of two steps of one name, either may have started
request: {job: audit, step: Audit}
history:
  - {finish: {audit: "success in Audit, before Audit"}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
---
name: a run is no success while any of its legs is going
request: {job: audit, step: Audit}
history:
  - {run: a, commit: a, show: {audit (a): running in Audit, audit (b): success in Audit}}
  - {ask: {}, expect: {code: not_due, last_success_sha: null}}
---
name: a leg that never shows its end is given up an hour after its run
request: {job: audit, step: Audit, peek: true}
history:
  - {run: a, commit: a, finish: {audit (a): success in Audit}}
  - {run: a, show: {audit (b): running in Audit}}
  - {at: 30m, ask: {}, expect: {last_success_sha: null}}
  - {at: 2h, ask: {}, expect: {last_success_sha: a}}
---
name: a finished run whose jobs lag is read again, and for no more than an hour
request: {job: audit, step: Audit, interval: 1m, tick: 1m}
history:
  - {run: a, finish: {}}
  - {run: a, show: {publish: running}}
  - {at: 30m, ask: {}, expect: {calls: 2}, finish: {audit: skipped}}
  - {at: 2h, ask: {}, expect: {calls: 2}, finish: {audit: skipped}}
  - {at: 3h, ask: {}, expect: {calls: 1}}
---
name: a loop whose run lists an unfinished job counts only after an hour
request: {job: audit, step: Audit, candidates: [a]}
history:
  - {run: a, select: {}, finish: {audit: success in Audit}, webhook: lost}
  - {run: a, show: {publish: running}}
  - {at: 30m, select: {peek: true}, expect: {codes: [first_run]}}
  - {at: 2h, select: {}, expect: {codes: [not_due]}}
---
name: the first failed leg names the failure
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit (a): failure in Audit, audit (b): timed_out in Audit}, clocks: [{last_failure: failure}]}
---
name: the delivery of another branch's run reads nothing
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {event: push, branch: topic, finish: {audit: success in Audit}, webhook: free}
---
name: a run whose work was all skipped is not read again for a new scope
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": skipped}}
  - {at: 1d, ask: {scope: api}, expect: {calls: 2}}
  - {ask: {scope: web}, expect: {code: first_run, calls: 1}}
