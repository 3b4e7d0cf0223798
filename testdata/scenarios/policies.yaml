name: a failure is retried sooner, a limited number of times
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 2}
history:
  - {at: 0d, commit: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, commit: b, ask: {}, finish: {audit: failure in Audit}}
  - {at: 7d1h, ask: {}, expect: {code: not_due, effective_interval_days: 1, next_due_at: 7d12h}}
  - {at: 8d, ask: {}, expect: {code: due, last_success_sha: a}, finish: {audit: failure in Audit}}
  - {at: 9d, ask: {}, expect: {code: due}, finish: {audit: failure in Audit}}
  - {at: 10d, ask: {}, expect: {code: not_due, effective_interval_days: 7, source: cache}}
---
name: failures from before the rollout use up the retries
request: {job: audit, step: Audit, retry_interval: 1d, max_retries: 1}
history:
  - {at: 0d, finish: {audit: failure in Audit}}
  - {at: 1d, finish: {audit: failure in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due}}
---
name: a lost webhook does not hide a failure
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: due}}
---
name: one failed leg of a matrix fails the run, until it is re-run
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit (linux): success in Audit, audit (macos): failure before Audit}}
  - {at: 1d, ask: {peek: true}, expect: {code: due}}
  - {run: a, rerun: failed jobs, finish: {audit (macos): success in Audit}}
  - {at: 3d, ask: {}, expect: {code: not_due}}
---
name: only after new commits, but at least monthly
request: {job: audit, step: Audit, interval: 0, idle_interval: 30d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, commit: a, ask: {}, expect: {code: idle, source: cache, effective_interval_days: 30}}
  - {at: 2d, commit: b, ask: {}, expect: {code: due}, finish: {audit: failure in Audit}}
  - {at: 3d, commit: b, ask: {}, expect: {code: due}, finish: {audit: success in Audit}}
  - {at: 32d, commit: b, ask: {}, expect: {code: idle}}
  - {at: 33d, commit: b, ask: {}, expect: {code: due}}
---
name: a lost webhook does not make a failed job idle
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {force: true}, finish: {audit: failure in Audit}, webhook: lost}
  - {at: 2d, ask: {}, expect: {code: due}}
---
name: the rung follows the time since the change
request: {job: audit, step: Audit, interval: 10m, tick: 10m, idle_interval: "2h after 1d, 1d after 7d", peek: true}
history:
  - {at: 10d, finish: {audit: success in Audit}}
  - {at: 10d1h, ask: {changed_at: 9d12h}, expect: {code: due}}
  - {ask: {changed_at: 8d}, expect: {code: idle, next_due_at: 10d1h55m}}
  - {ask: {changed_at: 1d}, expect: {code: idle, effective_interval_days: 1}}
  - {ask: {changed_at: 10d}, expect: {code: due}}
---
name: a fingerprint is idle from when the gate first saw it
request: {job: audit, step: Audit, interval: 1h, tick: 1h, idle_interval: 7d after 1d, fingerprint: v1}
history:
  - {at: 0h, ask: {}, finish: {audit: success in Audit}}
  - {at: 23h, ask: {}, expect: {code: due}, finish: {audit: success in Audit}}
  - {at: 25h, ask: {}, expect: {code: idle}}
  - {ask: {fingerprint: v2}, expect: {code: due}}
---
name: the commit stands in only when neither sign of change is given
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 1d, commit: a, ask: {fingerprint: v1}, finish: {audit: success in Audit}}
  - {at: 3d, commit: b, ask: {changed_at: 0d}, expect: {code: idle}}
  - {commit: a, ask: {}, expect: {code: idle}}
---
name: a new commit starts the ladder again
request: {job: audit, step: Audit, interval: 1h, tick: 1h, idle_interval: 7d after 1d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, commit: b, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d2h, commit: b, ask: {}, expect: {code: due}}
