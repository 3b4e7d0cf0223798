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
