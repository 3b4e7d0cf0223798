name: a candidate that waited for its pool is not late once its first turn has come
pools: gpu=1/1d
request: {job: audit, step: Audit, interval: 30d, pool: gpu, limit: 10, candidates: [a, b, c, d, e]}
history:
  - {at: 0d, times: 4, every: 1d, select: {}, finish: {audit: success in Audit}}
  - {at: 4d, run: last, select: {}, expect: {selected: [e]}, clocks: [{}, {}, {}, {}, {scope: e, health: ok}]}
---
name: a candidate that is held by a stuck run, and not by the line, is overdue however the line moves
request: {job: audit, step: Audit, interval: 30d}
history:
  - {at: 0d, run: stuck, select: {candidates: [a]}}
  - {at: 4d, select: {candidates: [a, b]}, expect: {codes: [in_flight, first_run]}, finish: {audit: success in Audit}}
  - clocks: [{scope: a, health: overdue, hint: "@stuck"}, {scope: b, health: ok}]
---
name: so is a candidate that has run before
request: {job: audit, step: Audit, interval: 10d, limit: 1}
history:
  - {at: 0d, select: {candidates: [a]}, finish: {audit: success in Audit}}
  - {at: 10d, times: 5, every: 1d, select: {candidates: [a, b, c, d, e, f]}, finish: {audit: success in Audit}}
  - clocks: [{scope: a, last_code: deferred, health: overdue}, {}, {}, {}, {}, {}]
---
name: and a scope that is in no select, whatever the gate's other scopes are granted
pools: gpu=1/52w
request: {job: audit, step: Audit, interval: 30d}
history:
  - {at: 0d, ask: {scope: b, pool: gpu}, finish: {audit: success in Audit}}
  - {ask: {scope: a, pool: gpu}, expect: {code: pool_spent}}
  - {at: 4d, ask: {scope: c}, finish: {audit: success in Audit}}
  - {ask: {scope: a, pool: gpu}, clocks: [{scope: a, health: overdue, hint: gpu}, {}, {}]}
---
name: a candidate that has had its turn goes to the back of the line
request: {job: audit, step: Audit, interval: 1d, limit: 1, candidates: [a, b]}
history:
  - {at: 0d, select: {}, expect: {selected: [a]}, finish: {audit: success in Audit}}
  - {at: 1d, select: {}, expect: {selected: [b]}, finish: {audit: success in Audit}}
  - {at: 2d, select: {}, expect: {selected: [a]}}
