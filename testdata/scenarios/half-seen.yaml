name: a green job whose steps have expired may have skipped them
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 5d, store: full, run: a, ask: {}, expect: {code: not_due}}
  - {mended: true, run: a, finish: {audit: success stepless}, webhook: lost}
  - {at: 7d, ask: {}, expect: {code: due, last_run_at: 0d, warnings: "`step`"}}
---
name: from before the first ask it counts, however short, with a warning
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success stepless}}
  - {at: 1d, ask: {}, expect: {code: not_due, warnings: "`step`"}}
---
name: with a grant it counts
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success stepless}, webhook: lost}
  - {at: 1d, ask: {}, expect: {code: not_due, warnings: []}}
---
name: a scheduled run that is half done does not make a whole run of one leg
request: {job: audit, step: Audit, gated_events: schedule}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 7d, run: night, ask: {}, show: {audit (a): success in Audit, audit (b): queued}}
  - {at: 8d, ask: {}, expect: {code: not_due, last_run_id: night}}
  - {at: 9d, event: push, ask: {}, finish: {audit (a): success in Audit}, clocks: [{last_run_at: 7d}]}
---
name: a look reads a long run whose grant for one scope was lost, beside a refusal for another
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: web}, finish: {"audit (scoped: web)": success in Audit}}
  - {at: 3d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}}
  - {at: 7d, run: a, ask: {scope: api}, expect: {code: not_due}}
  - {store: full, run: a, ask: {scope: web}, expect: {code: due}}
  - {mended: true, run: a, finish: {"audit (scoped: web)": success in Audit}, lasted: 10m, webhook: lost}
  - {at: 8d, ask: {scope: web}, expect: {code: not_due, last_run_id: a}}
---
name: so does it read such a run while it is going
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {scope: web}, finish: {"audit (scoped: web)": success in Audit}}
  - {at: 3d, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}}
  - {at: 7d, run: a, ask: {scope: api}, expect: {code: not_due}}
  - {store: full, run: a, ask: {scope: web}, expect: {code: due}}
  - {mended: true, run: a, show: {"audit (scoped: web)": running in Audit}}
  - {ask: {scope: web}, expect: {code: in_flight}}
---
name: a loop that lost a leg for want of a runner is named as what failed
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, times: 2, every: 1d, select: {}, finish: {audit (a): success in Audit, audit (b): failure queued}}
  - {at: 2d, select: {}, expect: {codes: [unproven], warnings: loops over the scopes}}
---
name: a run that is read for one candidate serves another that had yet to learn which job asks
request: {job: audit}
history:
  - {at: 0d, finish: {"audit (scoped: api)": success}}
  - {at: 1d, select: {candidates: [api]}, expect: {codes: [not_due]}}
  - {at: 8d, finish: {"audit (scoped: web)": success}, webhook: lost}
  - {at: 9d, select: {candidates: [api, web]}, expect: {codes: [due, not_due]}}
---
name: a bypass during a pause does not make the paused time count as a wait
request: {job: audit, step: Audit, tick: 7d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, pause: 40d}
  - {at: 7d, ask: {}, expect: {code: paused}}
  - {at: 20d, event: workflow_dispatch, ask: {}, webhook: lost}
  - {at: 21d, ask: {}, expect: {code: paused}}
  - {at: 29d, clocks: [{underlying_health: ok}]}
---
name: short granted runs are read though a long run proves the skip, and so are not given up as unreadable
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, event: workflow_dispatch, ask: {}, finish: {audit: success in Audit}, lasted: 1h}
  - {at: 1d, times: 2, every: 1h, event: workflow_dispatch, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: not_due, source: github, warnings: []}, clocks: [{health: ok}]}
