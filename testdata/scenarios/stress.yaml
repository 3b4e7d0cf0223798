name: a thousand candidates with the longest names keep their clocks
request: {job: audit, step: Audit, limit: 1000, candidates: {names: 1000, length: 160}}
history:
  - {at: 0d, times: 3, every: 7d, select: {}, expect: {should_run: true, degraded: false}, finish: {audit: success in Audit}}
  - {at: 15d, select: {}, expect: {should_run: false, degraded: false, calls: 0}}
---
name: a run that loses a race answers from the state that it read last
request: {job: audit, step: Audit}
history:
  - {run: winner, show: {}}
  - {rival: winner, ask: {}, expect: {code: in_flight, reason: "@winner", degraded: false}}
---
name: so does one that goes on losing
request: {job: audit, step: Audit}
history:
  - {run: winner, show: {}}
  - {rival: winner, store: busy, ask: {}, expect: {code: in_flight, reason: "@winner"}, webhook: lost}
---
name: a pool's last grant goes to one of two repositories
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {repo: other, run: winner, show: {}}
  - {rival: winner, ask: {}, expect: {code: pool_spent}}
---
name: a pool that cannot be charged in time is contended
pools: llm=5/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {store: busy, run: a, ask: {}, expect: {code: contended, should_run: false, degraded: true, reason: llm, warnings: [busy, "not: failed"]}}
  - {run: a, select: {candidates: [a, {scope: b, force: true}]}, expect: {selected: [b], codes: [contended, bypassed], degraded: true}}
  - {run: a, ask: {pool: ""}, expect: {code: contended, reason: another run, degraded: true}}
  - {mended: true, run: a, ask: {}, expect: {code: first_run, degraded: false}}
  - {store: busy, run: a, ask: {}, expect: {code: first_run}}
---
name: a store that is down holds no pooled job back
pools: llm=5/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {store: down, run: a, ask: {}, expect: {code: first_run, degraded: true}}
---
name: a conflict needs no look to have been made
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: winner, show: {}}
  - {rival: winner, ask: {}, expect: {code: not_due, calls: 0, degraded: false}}
---
name: neither a bypass nor a cached skip reads the pauses or the pool
pools: llm=5/1d
request: {job: audit, step: Audit, pool: llm}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {pause: 1h, store: damages pauses}
  - {store: damages pool/llm, ask: {}, expect: {code: not_due, degraded: false}}
  - {ask: {scope: new, force: true}, expect: {code: bypassed, degraded: false}}
