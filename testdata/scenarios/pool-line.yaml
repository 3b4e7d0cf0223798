name: a job that waits for a pool of runs needs no dollars, whatever it costs
pools: gpu=1/52w
request: {job: audit, step: Audit, pool: gpu, cost: 5}
history:
  - {ask: {scope: a}, finish: {audit: success in Audit}}
  - {ask: {scope: b}, expect: {code: pool_spent, pool_place: 1, pool_needs_dollars: null}}
---
name: a select takes no more places in the line than its limit
pools: gpu=1/52w
request: {job: audit, step: Audit, pool: gpu}
history:
  - {ask: {scope: first}, finish: {audit: success in Audit}}
  - select: {candidates: [a, b, c], limit: 2}
    expect:
      decisions:
        - {code: pool_spent, pool_place: 1, reason: number 1 in the line}
        - {code: pool_spent, pool_place: 2}
        - {code: pool_spent, pool_place: null, reason: "not: in the line"}
---
name: a run that comes back to one pool makes no room in another
pools: gpu=1/52w,llm=1/52w
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: other, pool: llm}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {pool: gpu}, finish: {audit: skipped}, webhook: lost}
  - {at: 2d, ask: {pool: llm}, expect: {code: pool_spent}}
  - {ask: {pool: gpu}, expect: {code: first_run}}
