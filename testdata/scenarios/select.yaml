name: the line is never run, then earliest due, and the deferred keep their places
request: {job: audit, step: Audit, limit: 2}
history:
  - {at: 0d, finish: {"audit (scoped: oldest)": success in Audit}}
  - {at: 2d, finish: {"audit (scoped: old)": success in Audit}}
  - {at: 9d, finish: {"audit (scoped: fresh)": success in Audit}}
  - at: 10d
    select: {candidates: [fresh, old, oldest, new]}
    expect: {selected: [new, oldest], codes: [not_due, deferred, due, first_run]}
    finish: {"audit (scoped: new)": failure before Audit, "audit (scoped: oldest)": success in Audit}
  - {at: 11d, select: {candidates: "newer\r\nfresh\r\nold\r\noldest\r\nnew\r\n"}, expect: {selected: [old, newer], calls: 1}}
---
name: a repeated request gets the same selection, and another run gets the rest
request: {job: audit, limit: 2, candidates: [a, b, c]}
history:
  - {run: first, select: {}, expect: {selected: [a, b]}}
  - {run: first, select: {}, expect: {selected: [a, b]}}
  - {select: {}, expect: {selected: [c], codes: [in_flight, in_flight, first_run]}}
---
name: a job that loops stands for what it was granted, and only by succeeding
request: {job: audit, step: Audit, limit: 2, candidates: [a, b, c]}
history:
  - {at: 0d, select: {}, expect: {selected: [a, b]}, finish: {audit: failure in Audit}}
  - {at: 1d, select: {}, expect: {selected: [c, a]}, finish: {audit: success in Audit}}
  - {at: 2d, select: {}, expect: {codes: [not_due, first_run, not_due]}, finish: {audit: failure in Audit}}
  - {at: 3d, select: {}, expect: {should_run: false, codes: [not_due, unproven, not_due], warnings: loops}}
---
name: force goes to the front, and a bypassing event moves nobody
request: {job: audit, limit: 1}
history:
  - {select: {candidates: [a, b, {scope: c, force: true}]}, expect: {selected: [c]}, finish: {audit: success}}
  - {event: workflow_dispatch, select: {candidates: [c, b, a]}, expect: {selected: [a], codes: [deferred, deferred, bypassed]}}
---
name: idle candidates take at most half while others wait
request: {job: audit, interval: 1d, idle_interval: 5d}
history:
  - {at: 1d, select: {candidates: [a, b, c]}, finish: {audit: success}}
  - {at: 9d, select: {candidates: [x]}, finish: {audit: success}}
  - at: 11d
    select:
      limit: 2
      candidates: [{scope: a, changed_at: 0d}, {scope: b, changed_at: 0d}, {scope: c, changed_at: 0d}, {scope: x, changed_at: 10d}]
    expect: {selected: [a, x]}
---
name: an empty list selects nothing, and a blank one also warns
request: {job: audit}
history:
  - {select: {candidates: []}, expect: {should_run: false, selected: [], warnings: [], calls: 0}}
  - {select: {candidates: ""}, expect: {should_run: false, warnings: No candidates}}
---
name: a loop proves nothing until its run is over
request: {job: "audit*", step: Audit, candidates: [a]}
history:
  - {run: looping, select: {}}
  - {run: looping, show: {audit one: success in Audit}}
  - {at: 1h, select: {}, expect: {codes: [in_flight]}}
  - {run: looping, finish: {audit two: failure before Audit}}
  - {select: {}, expect: {codes: [first_run]}}
---
name: a repeated request keeps its order
request: {job: audit}
history:
  - {run: first, select: {candidates: [z, waiting], limit: 1}}
  - {run: second, select: {candidates: [new, waiting]}, expect: {selected: [waiting, new]}}
  - {run: second, select: {candidates: [new, waiting]}, expect: {selected: [waiting, new]}}
---
name: of those that never ran, the latest change goes first
request: {job: audit}
history:
  - {at: 5d, select: {candidates: [{scope: a, changed_at: 1d}, b, {scope: c, changed_at: 3d}]}, expect: {selected: [c, a, b]}}
---
name: a candidate that is deferred again keeps its place ahead of later ones
request: {job: audit, step: Audit, limit: 1}
history:
  - {select: {candidates: [a, b]}, finish: {audit: success in Audit}}
  - {select: {candidates: [a, c, {scope: x, force: true}]}, expect: {selected: [x]}}
  - {select: {candidates: [b, {scope: y, force: true}]}, expect: {selected: [y]}}
  - {select: {candidates: [c, b]}, expect: {selected: [b]}}
---
name: a deferred candidate says when it fell due
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [a]}, finish: {audit: success in Audit}}
  - {at: 8d, select: {candidates: [a, b], limit: 1}, expect: {decisions: [{code: deferred, next_due_at: 6d12h}, {code: first_run}]}}
---
name: only idle candidates use up the idle half, and they get what the others leave
pools: llm=3/1d
request: {job: audit, step: Audit, interval: 1d, idle_interval: 5d, peek: true}
history:
  - {at: 1d, select: {candidates: [a, b, c], peek: false}, finish: {audit: success in Audit}}
  - {at: 9d, select: {candidates: [x, y], peek: false}, finish: {audit: success in Audit}}
  - at: 11d
    select: {limit: 3, candidates: [new, {scope: a, changed_at: 0d}, {scope: b, changed_at: 0d}, x]}
    expect: {selected: [new, a, b]}
  - select: {limit: 4, pool: llm, candidates: [{scope: a, changed_at: 0d}, {scope: b, changed_at: 0d}, {scope: c, changed_at: 0d}]}
    expect: {selected: [a, b, c]}
  - select: {limit: 2, force: true, candidates: [{scope: a, changed_at: 0d}, {scope: b, changed_at: 0d}, x]}
    expect: {selected: [a, b]}
---
name: a repeated request keeps the idle candidates that it holds
request: {job: audit, step: Audit, interval: 1d, idle_interval: 5d, limit: 2}
history:
  - {at: 1d, select: {candidates: [a, b]}, finish: {audit: success in Audit}}
  - {at: 9d, run: r, select: {candidates: [{scope: a, changed_at: 0d}, {scope: b, changed_at: 0d}]}, expect: {selected: [a, b]}}
  - {run: r, select: {candidates: [{scope: a, changed_at: 0d}, {scope: b, changed_at: 0d}, new]}, expect: {selected: [a, b]}}
---
name: a candidate with no sign of change is not idle
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d, candidates: [a]}
history:
  - {at: 0d, select: {}, finish: {audit: success in Audit}}
  - {at: 2d, select: {}, expect: {codes: [due]}}
---
name: a job with a marker beside an unmarked one leaves no loop
request: {job: audit, step: Audit, candidates: [a, b]}
history:
  - {at: 0d, select: {}, finish: {audit: success in Audit, "audit (scoped: a)": success in Audit}}
  - {at: 1d, select: {}, expect: {codes: [not_due, first_run]}}
---
name: one look serves each candidate as far back as it needs
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [a, b]}, finish: {"audit (scoped: a)": success in Audit}, webhook: lost}
  - {at: 1d, ask: {scope: b, force: true}, finish: {"audit (scoped: b)": success in Audit}}
  - {at: 9d, select: {candidates: [a, b]}, expect: {decisions: [{last_run_at: 0d}, {last_run_at: 1d}]}}
---
name: once a loop has served scopes, an unmarked job that never asked is not the whole work
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, select: {candidates: [api]}, finish: {audit: failure in Audit}}
  - {at: 1d, event: push, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_at: 1d}}
  - {at: 3d, select: {candidates: [api]}, finish: {audit: success in Audit}}
  - {at: 4d, select: {candidates: [web]}, finish: {"audit (scoped: web)": success in Audit}}
  - {at: 5d, event: push, finish: {audit: success in Audit}}
  - {at: 8d, ask: {}, expect: {code: due, last_run_at: 1d}, finish: {audit: success in Audit}}
  - {at: 9d, event: push, finish: {audit: success in Audit, "audit (scoped: web)": skipped}}
  - {at: 10d, ask: {}, expect: {last_run_at: 9d}}
  - {at: 11d, store: full, run: lost, ask: {}}
  - {mended: true, run: lost, finish: {audit: success in Audit}, clocks: [{last_run_at: 9d}, {}, {}]}
---
name: a loop's run is not read again for the whole repository
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api]}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: first_run, calls: 1}}
