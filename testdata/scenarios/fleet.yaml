name: a pause holds with GitHub down, gives way to a person, and ends by itself
request: {job: audit, step: Audit}
history:
  - {pause: 2h, github: {status: 500}, ask: {}, expect: {code: paused, calls: 0, reason: a drill}}
  - {ask: {interval: 0}, expect: {code: paused}}
  - {mended: true, event: workflow_dispatch, ask: {}, expect: {code: bypassed}}
  - {at: 2h, ask: {}, expect: {code: first_run}}
---
name: a pool is charged once a grant, and refills at the end of its fixed window
pools: llm=2/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {run: holder, ask: {scope: a}, expect: {code: first_run}}
  - {run: holder, ask: {scope: a}, expect: {code: first_run}}
  - {run: manual, ask: {scope: z, force: true}, expect: {code: bypassed}}
  - {run: many, select: {candidates: [b, c, d]}, expect: {selected: [b], codes: [first_run, pool_spent, pool_spent]}}
  - {at: 20h42m59s, ask: {scope: e}, expect: {code: pool_spent, reason: 2026-03-03 00:00}}
  - {at: 20h43m, select: {candidates: [e, d, c]}, expect: {selected: [c, d]}}
---
name: a grant comes back only if its work is seen not to begin
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {ask: {scope: a}, finish: {"audit (scoped: a)": skipped}}
  - {ask: {scope: b}, expect: {code: first_run}, finish: {"audit (scoped: b)": failure before Audit}, webhook: lost}
  - {ask: {scope: b}, expect: {code: first_run}, finish: {"audit (scoped: b)": failure}}
  - {ask: {scope: c}, expect: {code: pool_spent}}
---
name: a grant of an earlier window is not given back to this one
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0d, run: slow, ask: {scope: a}}
  - {at: 1d, run: next, ask: {scope: b}, expect: {code: first_run}}
  - {run: slow, finish: {"audit (scoped: a)": skipped}}
  - {ask: {scope: c}, expect: {code: pool_spent}}
---
name: an unknown pool is refused, and leaves no trace
pools: llm=1/1d
history:
  - {ask: {pool: lmm}, expect: {error: "pool: "}, clocks: []}
---
name: another scope's skipped job does not give back a grant whose work may have run
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {ask: {scope: a}, finish: {audit: success in Audit, "audit (scoped: b)": skipped}}
  - {ask: {scope: c}, expect: {code: pool_spent}}
---
name: a bypass and a holder's second ask charge nothing
pools: llm=2/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {run: a, select: {candidates: [api, {scope: forced, force: true}]}, expect: {selected: [forced, api]}}
  - {run: a, select: {candidates: [api, web, db]}, expect: {selected: [api, web], codes: [first_run, first_run, pool_spent]}}
  - {run: a, select: {candidates: [api, web]}, expect: {selected: [api, web]}}
---
name: a job that skipped its marker too gives the grant back, and one that is not listed does not
pools: llm=1/1d
request: {job: "audit*", step: Audit, pool: llm}
history:
  - {ask: {scope: a}, finish: {"audit (scoped: ${{ matrix.dir }})": skipped}}
  - {ask: {scope: b}, expect: {code: first_run}, finish: {lint: success}}
  - {ask: {scope: c}, expect: {code: pool_spent}}
---
name: a skipped job gives its grant back beside one that worked
pools: llm=2/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {select: {candidates: [a, b]}, finish: {"audit (scoped: a)": skipped, "audit (scoped: b)": success in Audit}}
  - {select: {candidates: [c, d]}, expect: {selected: [c]}}
---
name: a grant is given back once, and only when its run is over
pools: llm=2/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {run: other, ask: {scope: z}}
  - {run: a, ask: {scope: a}, show: {"audit (scoped: a) (linux)": skipped}}
  - {ask: {scope: a}, expect: {code: in_flight}}
  - {ask: {scope: b}, expect: {code: pool_spent}}
  - {run: a, finish: {}}
  - {run: a, rerun: failed jobs, finish: {}}
  - {select: {candidates: [b, c]}, expect: {selected: [b]}}
---
name: a re-run's grant is given back by its own jobs, whatever the first attempt spent
pools: llm=2/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0h, run: a, ask: {}, finish: {audit (linux): success in Audit, audit (macos): failure in Audit}}
  - {at: 1h, run: a, rerun: failed jobs, ask: {}, expect: {should_run: true}, finish: {audit (macos): skipped}}
  - {select: {candidates: [b, c]}, expect: {selected: [b]}}
---
name: the finder's green job is paid for, though it skipped the default step
pools: llm=1/1d
request: {pool: llm}
history:
  - {ask: {}, finish: {finder: success before Run finder}}
  - {ask: {scope: b}, expect: {code: pool_spent}}
---
name: a costly step that never shows its end is not given back
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {run: a, ask: {}, finish: {}, webhook: lost}
  - {run: a, show: {audit: running in Audit}}
  - {at: 2h, ask: {}, expect: {code: pool_spent}}
---
name: a run from before the anchor is read while its charge may come back
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm, interval: 1h, tick: 1h}
history:
  - {at: 0h, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {at: 1h, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 3h, ask: {}, expect: {code: due}}
---
name: a scope that its pool refused in a decide joins no line
pools: llm=1/1d
request: {job: audit, step: Audit}
history:
  - {ask: {scope: a, pool: llm}}
  - {ask: {scope: c, pool: llm}, expect: {code: pool_spent}}
  - {select: {candidates: [b, c], limit: 1}, expect: {selected: [b]}}
