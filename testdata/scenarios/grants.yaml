name: a grant holds the gate for others, until its run ends
request: {job: audit, step: Audit}
history:
  - {run: holder, ask: {}, expect: {code: first_run}}
  - {at: 1h, ask: {}, expect: {code: in_flight, should_run: false}}
  - {run: holder, ask: {}, expect: {code: first_run}, finish: {audit: failure before Audit}, webhook: lost}
  - {ask: {}, expect: {code: first_run}}
---
name: a run that is seen unfinished holds its grant for the interval
request: {job: audit, step: Audit, interval: 3d}
history:
  - {run: awaiting approval, ask: {}}
  - {at: 2d23h, ask: {}, expect: {code: in_flight}}
  - {at: 3d, ask: {}, expect: {code: first_run}}
---
name: a run that has vanished holds its grant for six hours
request: {job: audit, step: Audit}
history:
  - {run: deleted, ask: {}}
  - {at: 5h, expired: true, ask: {}, expect: {code: in_flight, degraded: false}}
  - {at: 6h, ask: {}, expect: {code: first_run, degraded: false}}
---
name: a running job that never asked holds the gate, but not for ever
request: {job: audit, step: Audit, interval: 1h}
history:
  - {show: {audit: running in Audit}}
  - {at: 5h, ask: {}, expect: {code: in_flight}}
  - {at: 7h, ask: {}, expect: {code: first_run}}
---
name: two jobs that both ask and work do not wait for each other
request: {job: audit, step: Audit, peek: true}
history:
  - {run: earlier, show: {audit: running before Audit}}
  - {run: later, show: {audit: running before Audit}, ask: {}, expect: {code: in_flight}}
  - {run: earlier, ask: {}, expect: {code: first_run}}
---
name: a dispatch bypasses, and holds the gate
request: {job: audit, step: Audit, counted_events: all}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, run: manual, event: workflow_dispatch, ask: {}, expect: {code: bypassed, calls: 0, last_run_at: null, days_since: null}}
  - {ask: {}, expect: {code: in_flight}}
---
name: a peek and an outside scheduler's dispatch do not bypass
request: {job: audit, step: Audit}
history:
  - {finish: {audit: success in Audit}}
  - {event: workflow_dispatch, ask: {peek: true}, expect: {code: not_due}, clocks: []}
  - {event: workflow_dispatch, ask: {bypass_events: none}, expect: {code: not_due}}
---
name: a wrong job name costs one run an interval, and says so
request: {job: adit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: first_run, warnings: []}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: unproven, next_due_at: 7d12h, warnings: '"adit"'}}
  - {at: 8d, ask: {}, expect: {code: first_run, warnings: '"adit"'}, finish: {audit: success in Audit}}
  - {at: 9d, ask: {}, expect: {code: unproven}}
---
name: a wrong step name trips the brake
request: {job: audit, step: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: unproven, warnings: "`step`"}}
---
name: failures with no step to judge them by trip the brake, and a success lifts it
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: failure}}
  - {at: 1d, ask: {}, finish: {audit: failure}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
  - {at: 3d, ask: {force: true}, finish: {audit: success}}
  - {at: 4d, ask: {}, expect: {code: not_due, warnings: []}}
---
name: work that is seen not to begin never trips the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: skipped}}
  - {at: 1d, ask: {}, finish: {audit: failure before Audit}}
  - {at: 2d, ask: {}, expect: {code: first_run, warnings: []}}
---
name: a run's attempts are one grant
request: {job: adit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success}}
  - {at: 1d, run: a, rerun: all jobs, ask: {}, finish: {audit: success}}
  - {at: 2d, ask: {}, expect: {code: first_run}}
---
name: jobs that were cancelled in the queue do not trip the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: cancelled queued}}
  - {at: 1d, ask: {}, finish: {audit: cancelled queued}}
  - {at: 2d, ask: {}, expect: {code: first_run, warnings: []}}
---
name: a fork's grant is dropped once its run is seen
request: {job: audit, step: Audit, gated_events: all}
history:
  - {run: outside, fork: true, event: pull_request_target, ask: {}, expect: {code: first_run}}
  - {ask: {}, expect: {code: first_run}}
---
name: asking again does not lengthen a grant
request: {job: audit, step: Audit, interval: 1h}
history:
  - {at: 0h, run: holder, ask: {}}
  - {at: 5h, run: holder, ask: {}}
  - {at: 6h, ask: {}, expect: {code: first_run}}
---
name: a push from outside the gate's branch is not warned about it
request: {job: audit, step: Audit, branch: main, gated_events: all}
history:
  - {event: push, branch: topic, ask: {}, expect: {code: first_run, warnings: []}}
---
name: a grant that has run out is no longer its holder's
request: {job: audit, step: Audit, interval: 1h}
history:
  - {at: 0h, run: first, ask: {}}
  - {at: 7h, run: second, ask: {}, expect: {code: first_run}}
  - {run: first, ask: {}, expect: {code: in_flight}}
