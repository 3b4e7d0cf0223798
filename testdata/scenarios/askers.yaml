name: the asking run's jobs are read once for a gate with no step
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, ask: {}, expect: {code: not_due, calls: 3, warnings: []}}
  - {at: 2d, finish: {audit: success}, webhook: lost}
  - {at: 7d, ask: {}, expect: {code: not_due, last_run_at: 2d, calls: 2}}
---
name: a list of the asking run's jobs that lags proves nothing
request: {job: audit, peek: true}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, github: {path: /jobs, status: 200, body: '{"jobs": []}', times: 1}, ask: {}, expect: {code: history_unreadable}}
  - {run: queued, show: {gate: queued}, ask: {}, expect: {code: history_unreadable, reason: does not list}}
  - {run: queued, finish: {gate: success}}
  - {run: queued, ask: {}, expect: {code: not_due}}
---
name: a list of the asking run's jobs that shows only an earlier attempt lags
request: {job: audit, peek: true}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, run: a, finish: {}}
  - github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "gate", "run_attempt": 1, "status": "completed"}]}', times: 1}
    run: a
    rerun: all jobs
    ask: {}
    expect: {code: history_unreadable}
  - github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "gate", "status": "in_progress"}]}', times: 1}
    run: a
    ask: {}
    expect: {code: not_due}
---
name: a second scope with no step finds the run that was read for the first
request: {job: audit}
history:
  - {at: 0d, finish: {"audit (scoped: api)": success, "audit (scoped: web)": success}}
  - {at: 1d, ask: {scope: api}, expect: {code: not_due}}
  - {ask: {scope: web, force: true}, finish: {"audit (scoped: web)": skipped}}
  - {at: 2d, finish: {"audit (scoped: api)": success, "audit (scoped: web)": success}}
  - {at: 3d, ask: {scope: web}, expect: {code: not_due, last_run_at: 2d}}
---
name: a job that is known to ask stays known when a read misses it
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, run: a, show: {audit: running}, ask: {}, expect: {code: first_run}, finish: {audit: success}}
  - {at: 7d, finish: {audit: success}}
  - {at: 9d, select: {candidates: [{scope: ""}, api]}, expect: {codes: [due, first_run], warnings: "`step`"}}
---
name: a later job that is past its costly step holds the gate against an earlier asker
request: {job: audit, step: Audit, peek: true}
history:
  - {run: earlier, show: {audit: running before Audit}}
  - {run: later, show: {audit: running in Audit}}
  - {run: earlier, ask: {}, expect: {code: in_flight, calls: 2}}
---
name: a later job that has not reached its step holds the gate against a separate gate job
request: {job: audit, step: Audit, peek: true}
history:
  - {run: earlier, show: {}}
  - {run: later, show: {audit: running before Audit}}
  - {run: earlier, ask: {}, expect: {code: in_flight, calls: 3}}
---
name: of two jobs that both ask and work, the later holds the gate only once it has begun the work
request: {job: audit, step: Audit, peek: true}
history:
  - {run: earlier, show: {audit (a): running before Audit}}
  - {run: later, show: {audit (a): running before Audit, audit (b): running in Audit}}
  - {run: earlier, ask: {}, expect: {code: in_flight, warnings: []}}
---
name: a later run whose job has ended needs no read of the asking run
request: {job: audit, step: Audit, peek: true}
history:
  - {run: earlier, show: {}}
  - {finish: {audit: skipped}}
  - {run: earlier, ask: {}, expect: {code: first_run, calls: 2}}
---
name: a later run that was granted needs no read of the asking run
request: {job: audit, step: Audit}
history:
  - {run: earlier, show: {}}
  - {run: later, ask: {}, show: {audit: running before Audit}}
  - {run: earlier, ask: {}, expect: {code: in_flight, calls: 2}}
---
name: the finder never asks, so the asking run is not read
history:
  - {run: earlier, show: {}}
  - {run: later, show: {finder: running before Run finder}}
  - {run: earlier, ask: {}, expect: {code: in_flight, calls: 2}}
---
name: a job that both asks and works does not count for its refused re-run
request: {job: gate}
history:
  - {at: 0d, finish: {}}
  - {at: 1d, run: a, ask: {}, finish: {}}
  - {at: 5d, pause: 6d, run: a, rerun: all jobs, ask: {}, expect: {code: paused}, finish: {}}
  - {at: 8d, ask: {}, expect: {code: due, days_since: 7}}
---
name: only the running job of the scope holds the gate
request: {job: audit, step: Audit}
history:
  - {show: {"audit (scoped: api)": running in Audit, "audit (scoped: web)": skipped}}
  - {at: 1h, select: {candidates: [api, web]}, expect: {codes: [in_flight, first_run]}}
---
name: a running job from the future holds nothing
request: {job: audit, step: Audit}
history:
  - {at: 9d, show: {audit: running in Audit}}
  - {at: 0d, ask: {}, expect: {code: first_run}}
---
name: a finished run holds nothing, though its job is still listed as running
request: {job: audit, step: Audit}
history:
  - {run: a, finish: {}}
  - {run: a, show: {audit: running before Audit}}
  - {at: 10m, ask: {}, expect: {code: first_run}}
---
name: the holder is told to run again beside a later bypass
request: {job: audit, step: Audit}
history:
  - {run: holder, ask: {}}
  - {run: manual, ask: {force: true}}
  - {run: holder, ask: {}, expect: {code: first_run}}
---
name: an asking run that GitHub does not know is not the work
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, github: {path: /jobs, status: 404, times: 1}, check: {}, expect: {code: not_due, degraded: false}}
---
name: a job of the asking run that is only queued is not the asker
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, run: a, show: {audit: queued}, ask: {}, expect: {code: not_due, warnings: []}}
---
name: losing a race shows nothing of which job asks
request: {job: gate}
history:
  - {at: 0d, run: winner, unlisted: true, show: {}}
  - {rival: winner, ask: {}, expect: {code: in_flight}}
  - {run: winner, finish: {}}
  - {at: 5d, finish: {}}
  - {at: 7d, ask: {}, expect: {code: due}}
---
name: the asking run is read for its charge only in a later attempt, if it has one that matters
pools: llm=9/1d
request: {job: audit, step: Audit}
history:
  - {at: 0h, run: a, ask: {pool: llm}}
  - {run: a, ask: {pool: llm}, expect: {calls: 1}, finish: {audit: skipped}}
  - {at: 1h, run: a, rerun: all jobs, ask: {pool: llm}, expect: {calls: 1}, finish: {audit: skipped}, webhook: lost}
  - {at: 2h, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 3h, run: a, rerun: all jobs, select: {candidates: [{scope: ""}, web]}, expect: {codes: [not_due, first_run], calls: 1}}
---
name: a charge waits for its webhook if the re-run's jobs show nothing of the first attempt
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit: skipped}, webhook: held}
  - {at: 1h, github: {path: /jobs, status: 404}, run: a, rerun: all jobs, ask: {}, expect: {code: pool_spent}}
  - {mended: true}
  - github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "audit", "conclusion": "skipped"}]}', times: 1}
    run: a
    ask: {}
    expect: {code: pool_spent}
  - {run: a, webhook: released}
  - {run: a, ask: {}, expect: {code: first_run}}
---
name: a run whose work was skipped is not read again once the asker is known
request: {job: audit}
history:
  - {at: 0d, run: a, ask: {scope: api}, finish: {"audit (scoped: api)": success}}
  - {at: 1d, run: b, ask: {scope: web}, finish: {"audit (scoped: web)": success, "audit (scoped: api)": skipped}}
  - {at: 7d, ask: {scope: api}, expect: {code: due, calls: 1}}
