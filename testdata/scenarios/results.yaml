name: every answer says how the work last ended, and names the last good run
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: good, ask: {}, expect: {last_result: null, last_result_run_id: null, last_success_run_id: null}}
  - {run: good, finish: {audit: success in Audit}, lasted: 20m}
  - {at: 1d, ask: {}, expect: {last_result: success, last_result_run_id: good, last_success_run_id: good, reason: "not: red"}}
  - {at: 7d, run: red, ask: {}, finish: {audit: timed_out in Audit}, lasted: 20m}
  - {at: 8d, ask: {}, expect: {code: not_due, last_result: failure, last_result_run_id: red, last_success_run_id: good, reason: [red, "@red", timed_out]}}
  - {check: {}, expect: {code: not_due, last_result: failure, last_result_run_id: red}}
  - {event: push, ask: {}, expect: {code: bypassed, last_result: failure, last_success_run_id: good}}
  - {at: 14d, check: {}, expect: {code: due, last_success_run_id: good}}
  - {run: early, ask: {}, finish: {audit: failure before Audit}}
  - {at: 15d, ask: {}, expect: {code: due, last_result: failure, last_result_run_id: early}}
---
name: a run that is half done is not green yet
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: red, ask: {}, finish: {audit (a): failure in Audit, audit (b): success in Audit}}
  - {at: 7d, run: next, ask: {}, show: {audit (a): running in Audit, audit (b): success in Audit}}
  - {at: 7d1h, ask: {}, expect: {code: not_due, last_run_id: next, last_result: failure, last_result_run_id: red}, clocks: [{health: failing}]}
---
name: a later stage that was not listed yet turns the work red, though its webhook is lost
request: {job: [build, upload]}
history:
  - {at: 0d, run: a, ask: {}, show: {build: success, sign: running}}
  - {at: 1h, ask: {}, expect: {code: not_due}}
  - {run: a, finish: {sign: success, upload: failure}, webhook: lost}
  - {at: 1d, ask: {}, expect: {source: github, last_result: failure}, clocks: [{health: failing}]}
  - {at: 2d, ask: {}, expect: {source: cache, last_result: failure}}
---
name: an anchor's run that is deleted before its end is seen is looked for once
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, show: {audit (a): success in Audit, audit (b): running in Audit}}
  - {at: 1h, ask: {}, expect: {code: not_due}}
  - {at: 1d, delete: a, ask: {}, expect: {code: not_due, source: github, degraded: false}}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache}}
---
name: with no step, a job that ends badly after ten minutes on a runner has spent the work
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: "failure, for 9m59s"}}
  - {at: 1d, run: paid, ask: {}, expect: {code: first_run}, finish: {audit: "failure, for 10m"}, lasted: 11m}
  - {at: 2d, ask: {}, expect: {code: not_due, last_run_id: paid, last_result: failure, warnings: []}}
  - {check: {}, expect: {code: not_due, last_run_id: paid}}
  - {at: 8d, run: cut, ask: {}, finish: {audit: "cancelled, for 6h"}}
  - {at: 9d, ask: {}, expect: {code: not_due, last_run_id: cut}}
---
name: but not one that only waited for a runner, or whose named step never began
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: "cancelled, queued, for 1d"}}
  - {at: 2d, ask: {}, expect: {code: first_run}, finish: {audit: skipped}}
  - {at: 3d, ask: {step: Audit}, finish: {audit: "failure before Audit, for 1h"}}
  - {at: 4d, ask: {step: Audit}, expect: {code: first_run}}
---
name: nor a loop, which may not have reached every scope
request: {job: audit, candidates: [a, b]}
history:
  - {at: 0d, select: {}, finish: {audit: "failure, for 1h"}}
  - {at: 1d, select: {}, expect: {codes: [first_run, first_run]}}
---
name: a job that dies in set-up is tried three times, and then daily
request: {job: audit, step: Audit, tick: 1h}
history:
  - {at: 0h, times: 3, every: 1h, ask: {}, expect: {code: first_run}, finish: {audit: failure before Audit}}
  - {at: 3h, ask: {}, expect: {code: backing_off, source: cache, next_due_at: 25h30m, warnings: once in 1 day}}
  - {check: {}, expect: {code: backing_off}}
  - {ask: {interval: 6h}, expect: {code: backing_off, next_due_at: 7h30m}}
  - {ask: {interval: 0, peek: true}, expect: {code: throttle_disabled, warnings: []}}
  - {ask: {failure_interval: 0, peek: true}, expect: {code: first_run}}
  - {ask: {failure_limit: 4, peek: true}, expect: {code: first_run}}
  - {at: 26h, ask: {}, expect: {code: first_run}, finish: {audit: failure before Audit}}
  - {at: 27h, ask: {}, expect: {code: backing_off}}
---
name: a failure that was paid for starts that count again
request: {job: audit, step: Audit, interval: 1h, tick: 10m}
history:
  - {at: 0m, times: 2, every: 10m, ask: {}, finish: {audit: failure before Audit}}
  - {at: 20m, ask: {}, finish: {audit: failure in Audit}}
  - {at: 80m, times: 3, every: 10m, ask: {}, expect: {code: due}, finish: {audit: failure before Audit}}
  - {at: 110m, ask: {}, expect: {code: backing_off}}
---
name: the reference's gate tries on every tick, and takes a mistyped interval for seven days
request: {tick: 1h, interval: 1d}
history:
  - {at: 0h, times: 5, every: 1h, ask: {}, expect: {code: first_run}, finish: {finder: failure before Run finder}}
  - {ask: {interval: dayly}, expect: {interval_days: 7, warnings: 7 days}}
---
name: a mistyped interval keeps the clock's last good one, however long it stays mistyped
request: {job: audit, step: Audit, interval: dayly}
history:
  - {at: 0d, ask: {interval: daily}, finish: {audit: success in Audit}}
  - at: 1d
    times: 3
    every: 1d
    ask: {}
    expect: {code: due, interval_days: 1, warnings: [dayly, Using 1 day, "not: 7 days"]}
    finish: {audit: success in Audit}
    clocks: [{interval_days: 1}]
  - {ask: {scope: new}, expect: {interval_days: 7, warnings: Using 7 days}}
  - {ask: {interval: ""}, expect: {interval_days: 7, warnings: []}}
---
name: so does a select
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [a], interval: daily}, finish: {"audit (scoped: a)": success in Audit}}
  - {at: 1d, select: {candidates: [new, a], interval: dayly}, expect: {codes: [first_run, due], warnings: Using 1 day}}
---
name: a failure beside a green leg that is in doubt is not taken for an early one
request: {job: audit, tick: 1h}
history:
  - {at: 0h, ask: {}, finish: {audit: skipped}}
  - {at: 1h, times: 3, every: 1h, finish: {audit (a): "success before Upload, for 5m", audit (b): failure}}
  - {at: 4h, ask: {}, expect: {code: first_run, last_result: failure}}
---
name: the end of a run that was seen half done is sought again if GitHub fails the look
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, show: {audit (a): success in Audit, audit (b): running in Audit}}
  - {at: 1h, ask: {}, expect: {code: not_due}}
  - {run: a, finish: {audit (b): failure in Audit}, webhook: lost}
  - {at: 1d, github: {path: /runs, status: 403}, ask: {}, expect: {degraded: true}}
  - {at: 2d, mended: true, ask: {}, expect: {last_result: failure}}
---
name: a re-run that is seen half done is followed, though its first attempt was seen to end
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, finish: {audit (a): success in Audit, audit (b): success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due, last_result: success}}
  - {at: 7d, run: a, rerun: all jobs, show: {audit (a): success in Audit, audit (b): running in Audit}}
  - {at: 7d1h, ask: {}, expect: {code: not_due, last_run_at: 7d}}
  - {run: a, finish: {audit (b): failure in Audit}, webhook: lost}
  - {at: 8d, ask: {}, expect: {last_result: failure}}
---
name: an anchor whose run the gate has forgotten is not taken for one that was seen half done
request: {job: audit, step: Audit}
history:
  - {at: 0d, bounds: {notes: 2}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due, source: github}}
  - {at: 2d, times: 4, every: 1h, ask: {}, expect: {code: not_due, source: cache}}
---
name: with an idle interval, check reads a short failure after a long success
request: {job: audit, step: Audit, interval: 1d, tick: 1h, idle_interval: 7d}
history:
  - {at: 0h, commit: a, finish: {audit: success in Audit}, lasted: 20m}
  - {at: 2h, commit: a, finish: {audit: failure in Audit}}
  - {at: 3h, commit: a, check: {}, expect: {code: not_due, last_result: failure, next_due_at: 25h30m}}
---
name: a select's mistyped interval is that of its candidate that a tick asked about last
request: {job: audit, step: Audit}
history:
  - {at: 0d, select: {candidates: [old], interval: 30d}, finish: {audit: success in Audit}}
  - {at: 1d, select: {candidates: [recent], interval: 1d}, finish: {audit: success in Audit}}
  - {at: 2d, select: {candidates: [old, recent, new], interval: dayly, peek: true}, expect: {warnings: Using 1 day}}
  - {select: {candidates: [recent, old], interval: dayly, peek: true}, expect: {warnings: Using 1 day}}
