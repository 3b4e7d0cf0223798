name: a leg that was refused is not renewed by its neighbour's run
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: web}, finish: {"audit (scoped: web)": success in Audit}}
  - {at: 5d, run: a, ask: {scope: api}, expect: {code: first_run}}
  - {run: a, ask: {scope: web}, expect: {code: not_due}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 7d, select: {candidates: [api, web]}, expect: {codes: [not_due, due], warnings: []}}
---
name: a deferred candidate is not renewed either, when the run is found by a look
request: {job: audit, step: Audit, candidates: [api, web], limit: 1}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}, webhook: lost}
  - {at: 1d, select: {}, expect: {codes: [not_due, first_run]}}
---
name: a scope that a run did not ask about is judged by its jobs
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: web}, finish: {"audit (scoped: web)": success in Audit}}
  - at: 5d
    ask: {scope: api}
    finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit, "audit (scoped: db)": success in Audit}
  - {at: 8d, select: {candidates: [web, db]}, expect: {decisions: [{code: not_due, last_run_at: 5d}, {code: not_due, last_run_at: 5d}]}}
---
name: a run that was refused one scope counts for another that it did not ask about
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 5d, ask: {scope: api}, expect: {code: not_due}, finish: {"audit (scoped: web)": success in Audit}, lasted: 30m}
  - {at: 8d, ask: {scope: web}, expect: {code: not_due, last_run_at: 5d}}
---
name: a peek refuses nothing
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, ask: {peek: true}, expect: {code: not_due}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_at: 5d, warnings: []}}
---
name: a run that was refused counts once its re-run is granted
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, run: a, ask: {}, expect: {code: not_due}, finish: {audit: skipped}}
  - {at: 7d, run: a, rerun: all jobs, ask: {}, expect: {code: due}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_at: 7d, warnings: []}}
---
name: a refused re-run of a granted run renews nothing
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d, run: a, rerun: all jobs, ask: {}, expect: {code: not_due}, finish: {audit: success in Audit}}
  - {at: 8d, ask: {}, expect: {code: due, last_run_at: 1d}}
---
name: a job that ignores the gate is miswired until a later refused run obeys it
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: ok}]}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: miswired, hint: "`if:`", last_run_at: 0d}]}
  - {at: 2d, run: a, ask: {}, expect: {code: not_due, last_run_at: 0d, warnings: "`if:`"}, clocks: [{health: miswired}]}
  - {run: a, finish: {audit: skipped}, webhook: free, clocks: [{health: ok}]}
  - {at: 3d, ask: {}, expect: {warnings: []}}
---
name: a granted run does not show that the job obeys the gate
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 6d, ask: {}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 7d, ask: {}, expect: {code: due, warnings: "`if:`"}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: miswired}]}
  - {at: 8d, ask: {}, finish: {audit: skipped, docs: success}, lasted: 30m, clocks: [{health: ok}]}
---
name: a refused run is read only if it lasted over two minutes, and blamed only if its job did
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}, lasted: 1m55s, webhook: free, clocks: [{health: ok}]}
  - {at: 2d, ask: {}, finish: {audit: success in Audit}, lasted: 2m, clocks: [{health: ok, last_run_at: 0d}]}
  - {at: 3d, ask: {}, finish: {audit: "success in Audit, for 10s", docs: success}, lasted: 1h, clocks: [{health: ok}]}
  - {at: 4d, ask: {}, finish: {audit: success before Audit}, lasted: 1h, clocks: [{health: ok}]}
  - {at: 5d, ask: {}, finish: {audit: success in Audit}, lasted: 2m1s, clocks: [{health: miswired}]}
---
name: a refused job that fails in its work ignored the gate too, and is no failure of the clock
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: failure in Audit}, lasted: 30m, clocks: [{health: miswired, failures: 0, last_run_at: 0d}]}
---
name: a job that ignores a pause is miswired
request: {job: audit, step: Audit}
history:
  - {pause: 1h, ask: {}, expect: {code: paused}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 2h, ask: {}, expect: {code: first_run}, clocks: [{health: miswired}]}
---
name: a look never reads a run that was refused everything
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, times: 5, every: 1d, ask: {}, finish: {audit: success in Audit}, lasted: 30m, webhook: lost}
  - {at: 7d, ask: {}, expect: {code: due, calls: 1, warnings: []}}
---
name: a look that reads a run for one scope sees that another ignored the gate
request: {job: audit, step: Audit, candidates: [api, web], limit: 1}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}, lasted: 30m, webhook: lost}
  - at: 1d
    run: a
    select: {}
    expect: {decisions: [{code: not_due, warnings: []}, {code: first_run, warnings: "`if:`"}]}
    clocks: [{scope: api, health: ok}, {scope: web, health: miswired}]
---
name: a loop over the granted scopes does not ignore the gate for the others
request: {job: audit, step: Audit, candidates: [api, web], limit: 1}
history:
  - {select: {}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: ok}, {health: ok}]}
---
name: the late webhook of a run that obeyed clears nothing
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: obeyed, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {at: 2d, ask: {}, finish: {audit: success in Audit}, lasted: 30m}
  - {run: obeyed, webhook: arrives, clocks: [{health: miswired}]}
---
name: the webhook of a run that ignored the gate raises no alarm twice, and a late one only until the next tick
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: twice, ask: {}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 2d, ask: {}, finish: {audit: skipped}}
  - {run: twice, webhook: arrives, clocks: [{health: ok}]}
  - {at: 3d, run: late, ask: {}, finish: {audit: success in Audit}, lasted: 30m, webhook: lost}
  - {at: 4d, ask: {}, finish: {audit: skipped}}
  - {run: late, webhook: arrives}
  - {at: 5d, ask: {}, finish: {audit: skipped}, clocks: [{health: ok}]}
---
name: the work of a granted attempt is not blamed on its refused re-run
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit}, lasted: 30m, webhook: lost}
  - {at: 1d, pause: 1d1h, run: a, rerun: all jobs, ask: {}, expect: {code: paused}, finish: {audit: skipped, docs: success}, lasted: 30m}
  - {at: 2d, ask: {}, expect: {code: not_due, warnings: []}, clocks: [{health: ok}]}
---
name: one gate's refusal does not hide a run from another gate
request: {step: Audit}
history:
  - {at: 0d, run: a, ask: {job: audit}}
  - {run: a, ask: {job: scan, interval: 1d}, finish: {audit: success in Audit, scan: success in Audit}}
  - {at: 2d, run: b, ask: {job: audit}, expect: {code: not_due}}
  - {run: b, ask: {job: scan, interval: 1d}, finish: {audit: skipped, scan: success in Audit}}
  - clocks: [{job: scan, last_run_at: 2d}, {job: audit, last_run_at: 0d}]
---
name: with no step, a long job ignores the gate unless it skipped a step
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 1d, ask: {}, finish: {audit: success before Audit}, lasted: 30m, clocks: [{health: ok}]}
  - {at: 2d, ask: {}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: miswired}]}
---
name: a long job that both asks and works may have obeyed
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, run: a, show: {audit: running}, ask: {}, finish: {audit: success}}
  - {at: 2d, ask: {}, expect: {code: not_due}, finish: {audit: success}, lasted: 30m, clocks: [{health: ok}]}
---
name: a loop ignores the gate only if it was refused everything
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, select: {candidates: [{scope: ""}, api]}, expect: {selected: [api]}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: ok}, {}]}
  - {at: 2d, select: {candidates: [{scope: ""}, api]}, expect: {selected: []}, finish: {audit: success in Audit}, lasted: 30m, clocks: [{health: miswired}, {}]}
---
name: the work that a refused re-run carries is not its own
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 1d, pause: 1d1h, run: a, rerun: failed jobs, ask: {}, expect: {code: paused}, finish: {docs: success}, lasted: 30m}
  - {at: 2d, clocks: [{health: ok}]}
---
name: a refused run that is still going has not obeyed yet
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}}
  - {at: 1d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}, lasted: 30m}
  - {at: 2d, run: going, select: {candidates: [api, web]}}
  - {run: other, ask: {scope: web}, expect: {code: in_flight}, clocks: [{health: miswired}, {}]}
---
name: a tick that asked about another scope does not show that this one obeys
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}, lasted: 30m}
  - {at: 2d, ask: {scope: web}, clocks: [{health: miswired}, {health: ok}]}
---
name: a run's second ask takes back nothing of its first
request: {job: audit, step: Audit, bypass_events: none}
history:
  - {at: 0d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}}
  - {at: 5d, run: a, ask: {scope: api}, expect: {code: not_due}}
  - {run: a, ask: {scope: web}, finish: {"audit (scoped: api)": success in Audit}, clocks: [{last_run_at: 0d}, {}]}
  - {at: 6d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, run: loop, ask: {scope: db}}
  - {run: loop, ask: {}, expect: {code: not_due}, finish: {audit: success in Audit}}
  - {ask: {scope: db}, expect: {code: not_due}}
  - {at: 13d, run: dispatch, event: workflow_dispatch, ask: {}}
  - {run: dispatch, ask: {force: true}, finish: {audit (a): success in Audit}}
  - {at: 14d, ask: {}, expect: {code: not_due, last_run_at: 13d}}
---
name: a re-run whose grant was lost beside a refusal has not ignored the gate
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, run: a, select: {candidates: [api, web]}, finish: {}}
  - {at: 2d, store: full, run: a, rerun: all jobs, ask: {scope: api, interval: 1d}, expect: {code: due}}
  - {mended: true, run: a, ask: {scope: web}, finish: {"audit (scoped: api)": success in Audit}, lasted: 30m, clocks: [{health: ok}, {health: ok}]}
