name: a deleted red decides even where no run is left
request: {job: suite, step: Test}
history:
  - {run: red, commit: b, ask: {}, finish: {suite: failure before Test}}
  - {delete: red, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse, reason: deleted, workflows: [{run_id: red}]}}
---
name: a deleted run whose other job failed, or that was cancelled before its work, refuses nothing
request: {job: [suite, docs], step: Test}
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: docs, commit: b, ask: {force: true}, finish: {docs: failure in Test}}
  - {at: 2d, delete: docs, run: queued, commit: b, ask: {force: true}, finish: {suite: cancelled queued}}
  - {delete: queued, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
  - {at: 3d, run: late, commit: b, ask: {force: true}, finish: {suite: cancelled in Test}}
  - {delete: late, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse}}
---
name: a recorded red that the listing lacks is read by its id
request: {job: suite, step: Test}
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: red, unlisted: true, commit: b, ask: {force: true}, finish: {suite: failure in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse, reason: "not: deleted", workflows: [{run_id: red}]}}
  - {github: {path: /1003/jobs, status: 403, times: 1}, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: not_measured}}
  - {github: {path: /1003, status: 403, times: 1}, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: not_measured}}
  - {at: 2d, run: red, rerun: all jobs, finish: {suite: success in Test}, webhook: lost}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass, workflows: [{run_id: red}]}}
---
name: a recorded red does not decide past a push whose jobs lag
request: {job: suite, step: Test}
history:
  - {at: 0d, run: red, commit: b, ask: {}, finish: {suite: failure in Test}}
  - {at: 1d, run: lagging, event: push, commit: b, finish: {}}
  - {run: lagging, show: {suite: running}}
  - {delete: red, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: not_measured}}
---
name: an outside scheduler's dispatch may shrink the matrix
request: {job: suite, step: Test, bypass_events: none}
history:
  - {at: 0d, commit: a, finish: {suite (a): success in Test, suite (b): failure in Test}}
  - {at: 7d, event: workflow_dispatch, commit: b, ask: {}, finish: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a], events: [schedule, workflow_dispatch]}, expect: {verdict: pass}}
---
name: a later scheduled run, or one of another branch, is no measure
history:
  - {at: 0d, branch: old, commit: a, finish: {suite (a): success, suite (b): success}}
  - {at: 1d, event: push, commit: b, finish: {suite (a): success}}
  - {at: 2d, commit: c, finish: {suite (a): success, suite (b): success}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: the measure is sought on later pages where a cron fills the listing, among long runs
history:
  - {at: 0d, commit: a, finish: {suite (a): success, suite (b): success}, lasted: 30m}
  - {at: 1h, times: 10, commit: a, finish: {suite: skipped}, webhook: lost}
  - {at: 2h, times: 97, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 3h, commit: a, finish: {suite: skipped}}
  - {at: 4h, event: push, commit: b, finish: {suite (a): success}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b]}, expect: {verdict: refuse, calls: 6}}
---
name: and not where none does
history:
  - {at: 0d, commit: a, finish: {suite (a): success, suite (b): success}, lasted: 30m}
  - {at: 1h, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {at: 2h, event: push, commit: b, finish: {suite (a): success}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b]}, expect: {verdict: pass, calls: 2}}
---
name: a push on a later page is measured there
history:
  - {at: 0d, commit: a, finish: {suite (a): success, suite (b): success}}
  - {at: 1h, event: push, commit: b, finish: {suite (a): success}}
  - {at: 2h, times: 100, event: push, branch: topic, finish: {}, webhook: lost}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b]}, expect: {verdict: refuse}}
---
name: with a greatest age, a success needs a believable time
history:
  - {at: 9d, commit: a, finish: {suite: success}}
  - {at: 0d, commit: b, finish: {suite: success}, spoil: [created_at, run_started_at, jobs.started_at]}
  - {commit: c, finish: {suite: success}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [a], max_age: 1d}, expect: {verdict: refuse, reason: believable}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b], max_age: 1d}, expect: {verdict: refuse, reason: believable}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [c], max_age: 1d}, expect: {verdict: pass}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [a]}, expect: {verdict: pass}}
---
name: a recorded failure of another event refuses nothing
request: {job: suite, step: Test}
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: red, event: workflow_dispatch, commit: b, ask: {}, finish: {suite: failure in Test}}
  - {delete: red, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: only the newest scheduled real run is the measure, and the listing ends with its last page
history:
  - {at: 0d, commit: a, finish: {suite (a): success, suite (b): success}}
  - {at: 1d, commit: a, finish: {suite (a): success}}
  - {at: 2d, event: push, commit: b, finish: {suite (a): success}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b]}, expect: {verdict: pass, calls: 3}}
  - {at: 3d, expired: true, commit: a, finish: {suite: skipped}}
  - {at: 4d, event: push, commit: b, finish: {suite (a): success}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b]}, expect: {verdict: pass, calls: 3}}
