name: a run that never closes frees the gate once its jobs have ended
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: stuck, ask: {}}
  - {run: stuck, show: {gate: success, audit: failure before Audit}}
  - {at: 1h, ask: {}, expect: {code: first_run}}
---
name: it holds the gate while none of its ended jobs is the work
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: between jobs, ask: {scope: api}}
  - {run: between jobs, show: {gate: success, build: success, "audit (scoped: web)": success in Audit}}
  - {at: 1d, ask: {scope: api}, expect: {code: in_flight}}
---
name: it holds the gate while any job is going, since more legs may follow
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}}
  - {run: a, show: {gate: success, audit (a): failure before Audit, build: running}}
  - {at: 1d, ask: {}, expect: {code: in_flight}}
---
name: the ended jobs of an earlier attempt do not free a re-run's grant
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1h, run: a, rerun: all jobs, ask: {}}
  - {run: a, show: {gate: success}}
  - {at: 2h, ask: {}, expect: {code: in_flight}}
---
name: a run that was let go still counts if it goes on to do the work
request: {job: [build, test], step: Test}
history:
  - {at: 0d, run: a, ask: {}}
  - {run: a, show: {gate: success, build: skipped}}
  - {at: 1h, ask: {}, expect: {code: first_run}, finish: {build: skipped, test: skipped}}
  - {run: a, finish: {test: success in Test}, webhook: lost}
  - {at: 1d, ask: {}, expect: {code: not_due, last_run_id: a}}
---
name: a job that waits for approval or a runner holds the gate for the interval
request: {job: audit, step: Audit, interval: 3d}
history:
  - {at: 0d, run: held, show: {gate: success, audit: waiting}}
  - {at: 2d23h, check: {}, expect: {code: in_flight, reason: "@held"}}
  - {at: 3d1h, check: {}, expect: {code: first_run, warnings: "@held"}}
  - {run: busy, show: {gate: success, audit: queued}}
  - {at: 4d, ask: {}, expect: {code: in_flight, reason: "@busy"}}
---
name: or for six hours, if that is longer
request: {job: audit, step: Audit, interval: 1h, tick: 1h}
history:
  - {at: 0d, run: held, show: {gate: success, audit: waiting}}
  - {at: 5h59m, ask: {}, expect: {code: in_flight, warnings: []}}
  - {at: 6h1m, ask: {}, expect: {code: first_run, warnings: "@held"}}
---
name: an answer that gives up on a grant names its run
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: stuck, ask: {}}
  - {at: 23h, ask: {}, expect: {code: in_flight, warnings: []}}
  - {at: 1d, ask: {}, expect: {code: first_run, warnings: "@stuck"}}
---
name: a waiting job of a fork or another branch holds nothing
request: {job: audit, step: Audit}
history:
  - {fork: true, event: pull_request, show: {audit: waiting}}
  - {branch: topic, event: push, show: {audit: queued}}
  - {show: {deploy: waiting}}
  - {at: 1h, ask: {}, expect: {code: first_run, warnings: []}}
---
name: a skipped call does not trip the brake, once a job of that caller has done the work
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {weekly (2) / audit: success in Audit}}
  - {at: 7d, times: 3, every: 1d, ask: {}, expect: {code: due, warnings: []}, finish: {weekly: skipped}, clocks: [{health: ok}]}
---
name: nor if a pattern names the caller
request: {job: [lint, "Week* / audit"], step: Audit}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run, warnings: []}, finish: {weekly: skipped}}
---
name: a skipped job that never called this work trips it
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {weekly / audit: success in Audit, monthly / scan: success in Audit}}
  - {at: 7d, times: 2, every: 1d, ask: {}, finish: {monthly: skipped}}
  - {at: 9d, ask: {}, expect: {code: unproven}}
---
name: a job that has the caller's name, and ran, is not the work
request: {job: weekly / audit, step: Audit}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, finish: {weekly: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
---
name: a skipped call within a call does not trip the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {outer / inner / audit: success in Audit}}
  - {at: 7d, times: 3, every: 1d, ask: {}, expect: {code: due}, finish: {outer / inner: skipped}}
  - {at: 10d, times: 3, every: 1d, ask: {}, expect: {code: due}, finish: {outer: skipped}}
---
name: a skipped call gives its grant back
pools: llm=1/1d
request: {job: weekly / audit, step: Audit, pool: llm}
history:
  - {ask: {}, finish: {weekly: skipped}}
  - {ask: {scope: other}, expect: {code: first_run}}
---
name: a job that never had a runner does not trip the brake, with or without a step
history:
  - {at: 0d, times: 3, every: 1d, ask: {job: audit, step: Audit}, expect: {code: first_run}, finish: {audit: failure queued}}
  - {at: 3d, times: 3, every: 1d, ask: {job: scan}, expect: {code: first_run}, finish: {scan: failure queued}}
  - {at: 6d, times: 3, every: 1d, select: {job: loop, candidates: [a]}, expect: {codes: [first_run]}, finish: {loop: failure queued}}
  - {at: 9d, times: 3, every: 1d, ask: {job: lint, step: Lint}, expect: {code: first_run}, finish: {lint: failure stepless}}
---
name: a green job whose steps are gone trips it
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, finish: {audit: success stepless}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
---
name: the step of one job of a list is enough to judge by
request: {job: [build, test], step: Test}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {build: success in Build, test: failure before Test}}
---
name: a job that never had a runner keeps its charge
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {ask: {}, finish: {audit: failure queued}}
  - {ask: {scope: other}, expect: {code: pool_spent}}
---
name: the jobs that a re-run carries do not free its grant
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1h, run: a, rerun: failed jobs, ask: {}}
  - {at: 2h, ask: {}, expect: {code: in_flight}}
---
name: a run that never closes frees the gate after its work too
request: {job: audit, step: Audit, interval: 1h, tick: 1h}
history:
  - {at: 0d, run: stuck, ask: {}}
  - {run: stuck, show: {gate: success, audit: success in Audit}}
  - {at: 2h, ask: {}, expect: {code: due, warnings: []}}
---
name: a loop that never closes holds the gate only if it may yet count
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0h, run: failed, select: {}}
  - {run: failed, show: {gate: success, audit (a): success in Audit, audit (b): failure in Audit}}
  - {at: 1h, run: skipped, select: {}, expect: {codes: [first_run]}}
  - {run: skipped, show: {gate: success, audit: skipped}}
  - {at: 2h, run: green, select: {}, expect: {codes: [first_run]}}
  - {run: green, show: {gate: success, audit: success in Audit}}
  - {at: 3h, select: {}, expect: {codes: [in_flight]}}
---
name: a job that shows neither a status nor an end has not ended
request: {job: audit, step: Audit}
history:
  - {at: 0h, run: a, ask: {}}
  - {run: a, show: {gate: success, audit: running before Audit}, spoil: [jobs.status]}
  - {at: 1h, ask: {}, expect: {code: in_flight}}
---
name: runs that were given up before the anchor are not named again
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: stuck, ask: {}}
  - {show: {audit: waiting}}
  - {at: 2d, ask: {}, finish: {audit: success in Audit}}
  - {at: 4d, ask: {}, expect: {code: due, warnings: []}}
---
name: a job from the future, of an earlier attempt, or that was refused holds nothing
request: {job: audit, step: Audit}
history:
  - {at: 0d, show: {"audit (scoped: a)": "running in Audit, from 9d"}}
  - {run: again, finish: {}}
  - {run: again, show: {"audit (scoped: b)": running in Audit}}
  - {run: again, rerun: all jobs}
  - {run: mixed, select: {candidates: [z, c], limit: 1}}
  - {run: mixed, show: {"audit (scoped: c)": queued}}
  - {at: 1h, select: {candidates: [a, b, c]}, expect: {codes: [first_run, first_run, first_run]}}
---
name: a skipped job that no pattern names as a caller trips the brake
request: {job: weekly / audit, step: Audit}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, finish: {monthly: skipped}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
---
name: a run whose grant was not stored holds the gate, however many others have asked about another scope since
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: a}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 0d1h, ask: {scope: b}, finish: {"audit (scoped: b)": failure before Audit}}
  - {at: 1d, run: unheard, ask: {scope: a}, show: {"audit (scoped: b)": running in Audit}}
  - {at: 1d5m, ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d10m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d15m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d20m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d25m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d30m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d35m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d40m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d45m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
  - {at: 1d50m, ask: {scope: a}}
  - {ask: {scope: b}, expect: {code: in_flight}}
