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
  - {finish: {audit: success before Audit}}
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
request: {job: audit, step: Audit}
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
name: a run that asked counts only for what it was granted
request: {job: audit, step: Audit}
history:
  - {ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, ask: {scope: api}, expect: {code: not_due}}
  - {ask: {scope: web}, expect: {code: first_run}}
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
