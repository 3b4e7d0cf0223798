name: a green job that skipped a step is no evidence if it lasted under a minute
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success before Audit}, lasted: 59s}
  - {at: 1d, check: {}, expect: {code: first_run, warnings: "`step`"}}
  - {ask: {}, expect: {code: first_run, warnings: "`step`"}}
---
name: one that lasted a minute counts if it came before the first ask, with a warning
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success before Upload the logs}, lasted: 1m}
  - {at: 1d, check: {}, expect: {code: not_due, warnings: "`step`"}}
  - {ask: {}, expect: {code: not_due, warnings: "`step`"}}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache, warnings: "`step`"}}
  - {at: 7d, ask: {}, expect: {code: due}, finish: {audit: success before Upload the logs}}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_at: 7d, warnings: []}}
---
name: after the first ask it is no evidence without a grant, however long
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 5d, finish: {audit: success before Audit}, lasted: 1h}
  - {at: 6d, ask: {}, expect: {code: not_due, last_run_at: 0d, warnings: []}}
  - {at: 7d, ask: {}, expect: {code: due, last_run_at: 0d, warnings: "`step`"}}
---
name: a doubtful job that is too old to matter brings no warning
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success before Audit}}
  - {at: 1d, finish: {audit: success}}
  - {at: 2d, check: {}, expect: {code: not_due, warnings: []}}
  - {at: 3d, finish: {audit: success before Audit}}
  - {at: 20d, ask: {}, expect: {code: due, last_run_at: 1d, warnings: []}}
---
name: a green job that skipped nothing is not in doubt
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success}}
  - {at: 1d, ask: {}, expect: {code: not_due}}
  - {at: 5d, finish: {audit: success in Audit}}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_at: 5d, warnings: []}}
---
name: a named step, or the finder's, leaves no doubt
history:
  - {at: 0d, finish: {audit: "success in Audit, before Upload the logs", finder: "success in Run finder, before Upload the logs"}}
  - {at: 1d, ask: {job: audit, step: Audit}, expect: {code: not_due, warnings: []}}
  - {ask: {}, expect: {code: not_due, warnings: []}}
---
name: a doubtful leg does not spoil one that is sure
request: {job: audit}
history:
  - {at: 0d, finish: {audit (a): success before Audit, audit (b): success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due, warnings: []}}
---
name: a refusal that a full disk lost is not work
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, store: full, run: a, ask: {}, expect: {code: not_due, degraded: true}}
  - {mended: true, run: a, finish: {audit: success before Audit}, lasted: 5m}
  - {at: 7d, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: nor is one that was given while the store was down
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, store: down, ask: {}, expect: {code: not_due, degraded: true}, finish: {audit: success before Audit}, webhook: fails}
  - {at: 7d, mended: true, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: with the store down, a long job that was told to skip proves no skip silently
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, ask: {}, finish: {audit: success before Audit}}
  - {at: 7d, store: down, ask: {peek: true}, expect: {code: due, degraded: true}, webhook: lost}
  - {finish: {audit: success before Audit}, lasted: 5m, webhook: lost}
  - {at: 8d, ask: {peek: true}, expect: {degraded: true, warnings: "`step`"}, webhook: lost}
---
name: a leg whose grant was not stored is not paid for twice
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {scope: api}}
  - {store: full, run: a, ask: {scope: web}, expect: {code: first_run, degraded: true}}
  - {mended: true, run: a, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, ask: {scope: web}, expect: {code: not_due}}
---
name: nor is one whose neighbour was refused
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": failure before Audit}}
  - {at: 1d, run: a, ask: {scope: api}, expect: {code: not_due}}
  - {store: full, run: a, ask: {scope: web}, expect: {code: first_run, degraded: true}}
  - {mended: true, run: a, finish: {"audit (scoped: api)": skipped, "audit (scoped: web)": success in Audit}, lasted: 30m}
  - {at: 2d, ask: {scope: web}, expect: {code: not_due, last_run_id: a}}
---
name: a loop whose answer was not stored counts for no scope
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, store: full, run: a, select: {}, expect: {selected: [api], degraded: true}}
  - {mended: true, run: a, finish: {audit: success in Audit}}
  - {at: 1d, select: {}, expect: {codes: [first_run]}}
---
name: a loop's re-run that was deferred while the store was down does not act on the old grant
request: {job: audit, step: Audit, limit: 1}
history:
  - {at: 0d, run: a, select: {candidates: [api]}, finish: {audit: failure in Audit}}
  - {at: 1d, store: down, run: a, rerun: all jobs, select: {candidates: [web, api]}, expect: {selected: [web], degraded: true}}
  - {mended: true, run: a, finish: {audit: success in Audit}}
  - {at: 2d, select: {candidates: [api]}, expect: {codes: [first_run]}}
---
name: nor does the re-run of a job that both asks and works
request: {job: gate}
history:
  - {at: 0d, finish: {}}
  - {at: 1d, run: a, ask: {}, finish: {}}
  - {at: 5d, pause: 6d, store: full, run: a, rerun: all jobs, ask: {}, expect: {code: paused, degraded: true}}
  - {mended: true, run: a, finish: {}}
  - {at: 8d, ask: {}, expect: {code: due, days_since: 7}}
---
name: nor does the re-run of a doubtful job
request: {job: audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, pause: 6d, store: full, run: a, rerun: all jobs, ask: {}, expect: {code: paused, degraded: true}}
  - {mended: true, run: a, finish: {audit: success before Audit}}
  - {at: 7d, ask: {}, expect: {code: due, days_since: 7}}
---
name: a doubtful job in a re-run of failed jobs acts on the grant
request: {job: audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit: success before Upload the logs}}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_at: 1d, warnings: []}}
---
name: also when a look finds that re-run
request: {job: audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure}}
  - {at: 1d, run: a, rerun: failed jobs, finish: {audit: success}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_at: 1d, warnings: []}}
---
name: a job that both asks and works is not trusted where its refusal was lost
request: {job: gate}
history:
  - {at: 0d, ask: {}, finish: {}}
  - {at: 5d, store: full, run: a, ask: {}, expect: {code: not_due}}
  - {mended: true, run: a, finish: {}}
  - {at: 7d, ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: a forgotten clock does not take its own old refusals for work
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, ask: {}, finish: {audit: success before Audit}}
  - {at: 7d, forget: "", ask: {}, expect: {code: due, last_run_at: 0d}}
---
name: a forgotten clock is learnt again from the run that it granted
request: {job: audit, step: Audit, candidates: [api, web]}
history:
  - {at: 0d, select: {}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, forget: api, select: {}, expect: {codes: [not_due, not_due]}}
---
name: a re-run is not refused by its own charge, when its first attempt spent nothing
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: lost}
  - {at: 1h, run: a, rerun: all jobs, ask: {}, expect: {code: first_run}, finish: {audit: success in Audit}}
  - {ask: {scope: other}, expect: {code: pool_spent}}
---
name: that re-run is charged once, and the late webhook gives nothing back
pools: llm=2/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: held}
  - {at: 1h, run: a, rerun: all jobs, ask: {}, expect: {code: first_run}, webhook: released}
  - {select: {candidates: [b, c]}, expect: {selected: [b]}}
---
name: a re-run pays again when its first attempt spent the work
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 1h, run: a, rerun: all jobs, ask: {}, expect: {code: pool_spent}}
---
name: a charge of the last window does not pay for a re-run in this one
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: lost}
  - {at: 1d, run: other, ask: {scope: other}}
  - {run: a, rerun: all jobs, ask: {}, expect: {code: pool_spent}}
---
name: the re-run of a refused run counts if its grant was lost
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, run: a, ask: {}, finish: {audit: skipped}}
  - {at: 7d, store: full, run: a, rerun: all jobs, ask: {}, expect: {code: due}}
  - {mended: true, run: a, finish: {audit: success in Audit}, clocks: [{last_run_at: 7d}]}
