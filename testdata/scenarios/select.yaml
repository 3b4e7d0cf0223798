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
