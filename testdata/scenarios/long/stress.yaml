name: a month of refused five-minute ticks does not hide that the job is due
request: {job: audit, interval: 30d, tick: 5m}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, lasted: 30m}
  - {at: 1h, times: 5400, every: 5m, ask: {}, expect: {code: not_due}, finish: {audit: success before Audit}, webhook: lost}
  - {at: 30d, ask: {}, expect: {code: due, last_run_at: 0d, degraded: false, calls: at most 56}}
---
name: the record follows the live candidates
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, times: 40, every: 1d, select: {candidates: {names: 250, set: $n}}, finish: {audit: success in Audit}}
  - {record_bytes: at most 100000}
---
name: a workflow holds 256 gates, and says so past them
request: {step: Audit}
history:
  - {run: first, times: 256, ask: {job: audit-$n}, expect: {code: first_run, degraded: false, warnings: []}}
  - {run: second, times: 256, ask: {job: audit-$n}, expect: {code: in_flight}}
  - {run: second, ask: {job: one more}, expect: {code: first_run, warnings: gates}}
---
name: a flood of candidates costs no other scope its anchor
request: {job: audit, step: Audit, limit: 1}
history:
  - {at: 0d, select: {candidates: [kept], interval: 90d}, finish: {audit: success in Audit}}
  - {at: 1d, times: 8, every: 1h, select: {candidates: {names: 1000, set: $n}}, finish: {audit: skipped}}
  - {at: 2d, expired: true, select: {candidates: [kept], interval: 90d}, expect: {codes: [not_due], calls: 0}}
