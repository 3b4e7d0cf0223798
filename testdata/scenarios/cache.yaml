name: a week in steady state costs one listing and one jobs read
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: first, commit: a, ask: {}, expect: {code: first_run, should_run: true, calls: 1}, finish: {audit: success in Audit}}
  - at: 2d
    ask: {}
    expect: {code: not_due, should_run: false, source: cache, calls: 0, days_since: 2, last_run_at: 0d, next_due_at: 6d12h,
      last_run_id: first, last_success_sha: a, interval_days: 7, effective_interval_days: 7, cadence_days: 7, degraded: false, warnings: []}
    webhook: free
  - {at: 6d11h59m59s, ask: {}, expect: {code: not_due}}
  - {at: 6d12h, ask: {}, expect: {code: due, source: github, calls: 1}}
---
name: history from before the rollout is read once
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: old, finish: {audit: success in Audit}, webhook: free}
  - {at: 1d, ask: {}, expect: {code: not_due, source: github, last_run_id: old, calls: 2}}
  - {at: 2d, ask: {}, expect: {code: not_due, source: cache}}
---
name: a lost webhook is repaired before anything is spent
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: unheard, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, ask: {}, expect: {code: not_due, source: github, last_run_id: unheard}}
  - {run: unheard, webhook: free}
---
name: a late webhook does not move the clock back
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: older, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 1d, run: newer, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 2d, run: older, webhook: arrives}
  - {ask: {}, expect: {code: not_due, source: cache, last_run_id: newer}}
---
name: a delivery that fails changes nothing, and can be repeated
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {}}
  - {run: a, github: {path: /jobs, status: 403}, finish: {audit: success in Audit}, webhook: fails, clocks: [{last_run_at: null}]}
  - {run: a, mended: true, webhook: arrives, clocks: [{last_run_at: 0d}]}
---
name: jobs that GitHub does not list yet are read again
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {}}
  - {run: a, github: {path: /jobs, status: 200, body: '{"jobs": []}', times: 1}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: not_due, source: github}}
---
name: the anchor outlives the run history
request: {job: audit, step: Audit, interval: 180}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 120d, expired: true, ask: {}, expect: {code: not_due}}
  - {at: 180d, ask: {}, expect: {code: due, days_since: 180}}
---
name: a clock expires 90 days after its last ask
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 90d, clocks: [{last_run_at: 0d}]}
  - {at: 91d, expired: true, clocks: []}
  - {ask: {}, expect: {code: first_run}}
---
name: the interval can be changed at any time
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 3d, ask: {interval: 4}, expect: {code: not_due}}
  - {ask: {interval: 3d}, expect: {code: due}}
  - {ask: {interval: 0}, expect: {code: throttle_disabled, source: none, calls: 0}}
---
name: slack is half a tick, and at most half a day
request: {job: audit, step: Audit, interval: 2d, peek: true}
history:
  - {finish: {audit: success in Audit}}
  - {ask: {tick: "7 * * * *"}, expect: {next_due_at: 47h30m}}
  - {ask: {tick: "0 6 * * 0"}, expect: {next_due_at: 36h}}
  - {ask: {interval: 2h}, expect: {next_due_at: 1h}}
---
name: a scope that is asked about later still finds its old run
request: {job: audit, step: Audit}
history:
  - {finish: {"audit (scoped: api)": success in Audit, "audit (scoped: web)": success in Audit}}
  - {at: 1d, ask: {scope: api}, expect: {code: not_due}}
  - {at: 2d, ask: {scope: web}, expect: {code: not_due, source: github}}
