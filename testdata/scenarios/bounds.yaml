name: a candidate that is gone leaves a large record after three ticks, once it is due
request: {job: audit, step: Audit, interval: 3d}
history:
  - {at: 0d, bounds: {tidybytes: 1}, select: {candidates: [gone, kept]}, finish: {audit: success in Audit}}
  - {at: 1h, times: 3, every: 1h, select: {candidates: [kept]}, clocks: [{scope: gone}, {scope: kept}]}
  - {at: 3d, select: {candidates: [kept, brief]}, finish: {audit: skipped}, clocks: [{scope: brief}, {scope: kept}]}
  - {at: 4d, run: twice, times: 2, select: {candidates: [kept]}, finish: {audit: skipped}}
  - {at: 5d, select: {candidates: [kept]}, finish: {audit: skipped}, clocks: [{scope: brief}, {scope: kept}]}
  - {at: 6d, select: {candidates: [kept]}, finish: {audit: skipped}, clocks: [{scope: kept}]}
---
name: a push's clock goes as soon as it is due and another run has asked, and its gate with it
request: {step: Audit}
history:
  - {bounds: {tidybytes: 1}, event: push, ask: {job: lint}, finish: {lint: skipped}, clocks: [{job: lint}]}
  - {ask: {job: audit}, finish: {audit: success in Audit}, clocks: [{job: audit}]}
  - {bounds: {gates: 2, tidybytes: 1}, ask: {job: scan}, expect: {warnings: []}, finish: {scan: success in Audit}}
  - {select: {job: scan, candidates: []}, clocks: [{job: scan}, {job: audit}]}
---
name: a clock stays while it has a live grant, an unread one, a brake or a request
request: {job: audit, step: Audit, bypass_events: push, counted_events: all}
history:
  - {at: 0d, event: push, ask: {scope: requested}, finish: {audit: skipped}}
  - {times: 2, event: push, ask: {scope: braked}, finish: {lint: success}}
  - {event: push, run: going, ask: {scope: live}}
  - {event: push, ask: {scope: unread}, finish: {audit: success in Audit}, webhook: lost}
  - {event: push, ask: {scope: declined}, finish: {audit: skipped}}
  - {at: 1h, due: requested, bounds: {tidybytes: 1}, github: {path: /jobs, status: 500}, run: tick, ask: {scope: z}}
  - {at: 2d, run: going, finish: {audit: skipped}, mended: true, clocks: [{scope: braked}, {scope: requested}, {scope: unread}, {scope: z}]}
---
name: an unread grant from before the anchor does not keep a clock
request: {job: audit, step: Audit, bypass_events: push, interval: 7d, retry_interval: 1h, counted_events: all}
history:
  - {at: 0d, event: push, ask: {scope: gone}, finish: {audit: skipped}, webhook: lost}
  - {at: 1h, event: push, ask: {scope: gone}, finish: {"audit (scoped: gone)": failure in Audit}}
  - {at: 1d, bounds: {tidybytes: 1}, github: {path: /jobs, status: 500}, run: tick, ask: {scope: z}, clocks: [{scope: z}]}
---
name: a tick of another gate does not keep a clock
request: {step: Audit}
history:
  - {at: 0d, bounds: {tidybytes: 1}, ask: {job: old}, finish: {old: skipped}}
  - {at: 1d, times: 3, every: 1d, ask: {job: new}, finish: {new: skipped}, clocks: [{job: new}]}
---
name: past its gates a workflow drops the unscheduled first, then the stalest, and says so
request: {step: Audit}
history:
  - {bounds: {gates: 3}, ask: {job: first}, finish: {first: success in Audit}}
  - {event: push, ask: {job: pushed}, finish: {pushed: success in Audit}}
  - {ask: {job: second}, expect: {warnings: []}, finish: {second: success in Audit}}
  - {event: push, ask: {job: last}, expect: {warnings: dropped}, clocks: [{job: last}, {job: second}, {job: first}]}
  - {ask: {job: last}}
  - {ask: {job: one more}, clocks: [{job: one more}, {job: last}, {job: second}]}
  - {ask: {job: first}, expect: {code: not_due, source: github}}
---
name: refusals whose notes were dropped are still not work
request: {job: audit, step: Audit}
history:
  - {at: 0d, bounds: {notes: 2}, run: real, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: dropped, ask: {}, finish: {audit: success in Audit}, lasted: 30m, webhook: lost}
  - {at: 2d, times: 4, every: 1d, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {run: dropped, webhook: arrives, clocks: [{health: ok, last_run_at: 0d}]}
  - {at: 7d, ask: {}, expect: {code: due, last_run_id: real, calls: 1}}
---
name: a granted run keeps its note, and a run from before the dropped ones is still judged by its jobs
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: unasked, show: {}}
  - {bounds: {notes: 2}, ask: {scope: api}, finish: {"audit (scoped: api)": success in Audit}}
  - {run: slow, ask: {scope: web}}
  - {at: 1h, times: 5, every: 1h, ask: {scope: api}}
  - {run: slow, finish: {"audit (scoped: web)": success in Audit}}
  - {run: unasked, finish: {"audit (scoped: db)": success in Audit}, webhook: lost}
  - {select: {candidates: [web, db]}, expect: {codes: [not_due, not_due]}}
---
name: a live grant outlasts twenty later ones
request: {job: audit, step: Audit}
history:
  - {run: holder, ask: {}}
  - {times: 22, ask: {force: true}, finish: {audit: skipped}}
  - {ask: {}, expect: {code: in_flight, reason: "@holder"}}
---
name: a grant that has been dropped does not read as a refusal that was ignored
request: {job: audit, step: Audit, interval: 1h, tick: 1h}
history:
  - {at: 0d, run: first, ask: {}, finish: {audit: success in Audit}, lasted: 30m, webhook: lost}
  - {at: 1d, times: 21, ask: {force: true}, finish: {audit: success in Audit}}
  - {run: first, webhook: arrives, clocks: [{health: ok}]}
---
name: the last failure outlasts twenty successes
request: {job: audit, step: Audit, force: true}
history:
  - {at: 0d, ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, times: 21, every: 1m, ask: {}, finish: {audit: success in Audit}, clocks: [{last_failed_at: 0d, failures: 0}]}
---
name: spent failures are remembered behind twenty that spent nothing
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 3}
history:
  - {at: 0d, times: 4, every: 1h, ask: {force: true}, finish: {audit: failure in Audit}}
  - {at: 1d, times: 21, every: 1m, ask: {force: true}, finish: {audit: failure before Audit}}
  - {at: 2d, expired: true, ask: {}, expect: {code: not_due}}
---
name: the failures of a backoff are remembered behind twenty partial runs
request: {job: audit, step: Audit, interval: 1d, failure_interval: 7d, failure_limit: 3}
history:
  - {at: 0d, ask: {}, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, times: 3, every: 1d, ask: {}, finish: {audit (a): failure before Audit}}
  - {at: 3d1h, times: 21, every: 1m, event: push, finish: {audit (a): success in Audit}}
  - {at: 4d, expired: true, ask: {}, expect: {code: backing_off, reason: the last 3 runs failed}}
---
name: runs that ask out of order are each refused only what they asked about
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, run: before, ask: {scope: web}}
  - {run: slow, show: {}}
  - {run: after, ask: {scope: web}}
  - {run: slow, ask: {scope: db}, finish: {"audit (scoped: db)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {run: before, finish: {"audit (scoped: web)": failure in Audit}, lasted: 2m}
  - {run: after, finish: {"audit (scoped: web)": failure in Audit}, lasted: 2m}
  - clocks: [{scope: api}, {scope: db}, {scope: web, last_run_at: 1d, failures: 0}]
---
name: a scope that is asked about now and then is refused only on those ticks
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [api, web]}, finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1h, run: late, show: {}}
  - {at: 2h, run: between, ask: {scope: api, force: true}}
  - {at: 3h, run: after, ask: {scope: web}}
  - {run: late, ask: {scope: web}}
  - {run: between, finish: {"audit (scoped: web)": success in Audit}}
  - {run: after, finish: {"audit (scoped: web)": success in Audit}, lasted: 2m, clocks: [{}, {last_run_at: 2h}]}
---
name: a clock can be forgotten with an outcome of a run that has no note
request: {job: audit, step: Audit}
history:
  - {run: asker, show: {}}
  - {show: {audit: success in Audit}}
  - {run: asker, ask: {}, expect: {code: not_due}}
  - {forget: "", clocks: []}
---
name: a clock that has expired learns again of a run that it saw after its last ask
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {scope: web}, finish: {}}
  - {at: 60d, ask: {scope: api}, finish: {}}
  - {at: 89d, event: push, finish: {"audit (scoped: web)": success in Audit}}
  - {at: 91d, ask: {scope: web}, expect: {code: not_due, last_run_at: 89d}}
---
name: a record that drops a clock which its cron still asks about is unhealthy until that stops
request: {job: audit, step: Audit}
history:
  - {bounds: {gates: 1}, at: 0d, ask: {job: fuzz}, finish: {fuzz: success in Audit}}
  - {ask: {}, finish: {audit: success in Audit}, clocks: [{health: miswired, hint: more clocks than its record holds}]}
  - {at: 1d, times: 4, every: 1d, ask: {}}
  - {clocks: [{health: ok}]}
---
name: a crowded record says so, though the clock that is left has fallen behind
request: {job: audit, step: Audit}
history:
  - {bounds: {gates: 2}, at: 0d, select: {job: scan, tick: 1h, candidates: [a, b]}}
  - {at: 2d, ask: {job: fuzz}}
  - {event: push, select: {job: scan, gated_events: push, candidates: [a, b]}}
  - {ask: {job: lint}, clocks: [{health: ok}, {health: miswired, hint: more clocks}, {health: retired}]}
---
name: dropping a clock that no cron asks about any more raises no alarm
request: {step: Audit}
history:
  - {at: 0d, bounds: {gates: 1}, ask: {job: audit}, finish: {audit: success in Audit}}
  - {at: 10d, ask: {job: scan}, finish: {scan: success in Audit}, clocks: [{job: scan, health: ok}]}
