name: a run that timed out refuses, however the workflow is named
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: red, commit: b, finish: {suite: cancelled in Test}, lasted: 1h}
  - at: 2d
    file: release.yml
    verify: {workflows: [audit.yml], commits: [b, a]}
    expect: {verdict: refuse, workflows: [{run_id: red, distance: 0, conclusion: cancelled}]}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: refuse}}
  - {commit: b, finish: {suite: success in Test}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: pass}}
---
name: a timeout before the named step refuses too, and one in another job does not
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, commit: b, finish: {suite: "cancelled in Build, before Test"}, lasted: 1h}
  - {at: 2d, commit: c, finish: {suite: skipped, docs: cancelled in Build}, lasted: 1h}
  - {at: 3d, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [c, a]}, expect: {verdict: pass}}
---
name: a run that was cancelled in the queue or between steps is passed over
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, commit: b, finish: {suite: cancelled queued}}
  - {at: 2d, commit: b, finish: {suite: cancelled before Test}}
  - {at: 3d, file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: pass}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: a run that a newer one of its branch cancelled is passed over
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, commit: b, finish: {suite: cancelled in Test}, lasted: 1h}
  - {at: 1d51m, commit: c, event: push, finish: {suite: success in Test}}
  - {at: 2d, file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: pass}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: a run that came too early, too late, from a fork or on another branch did not cancel it
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, commit: b, finish: {suite: cancelled in Test}, lasted: 1h}
  - {at: 1d49m, commit: c, event: push, finish: {suite: success in Test}}
  - {at: 1d59m, commit: c, event: push, branch: topic, finish: {suite: success in Test}}
  - {commit: c, event: pull_request, fork: true, finish: {suite: success in Test}}
  - {at: 1d1h1m, commit: c, event: push, finish: {suite: success in Test}}
  - {at: 2d, file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: refuse}}
---
name: a short run was not cancelled by itself, or by an earlier run
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 2m, commit: b, finish: {suite: cancelled in Test}, lasted: 3m}
  - {at: 1d, file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: refuse}}
---
name: a red job in an unfinished run refuses, and a green or running one is no verdict
history:
  - {at: 0d, run: green, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: going, commit: b, show: {suite (a): success in Test, suite (b): running in Test}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: pass, workflows: [{run_id: green}]}}
  - {run: going, show: {docs: failure}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: refuse, workflows: [{run_id: going}]}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {workflows: [{run_id: green}]}}
  - {run: going, show: {suite (b): failure in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse}}
---
name: starting a re-run does not hide the red
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: red, commit: b, finish: {suite: failure in Test}}
  - {at: 2d, run: red, rerun: all jobs, show: {suite: running in Test}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse}}
  - {run: red, finish: {suite: success in Test}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b, a]}, expect: {verdict: pass}}
---
name: deleting the red run does not help, and a later green one does
request: {job: suite, step: Test, interval: 1d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {suite: success in Test}}
  - {at: 1d, run: red, commit: b, ask: {}, finish: {suite: failure in Test}}
  - delete: red
    file: release.yml
    verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}
    expect: {verdict: refuse, workflows: [{run_id: red, distance: 0, conclusion: failure}]}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: "s*"}], commits: [b, a]}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [a, b]}, expect: {verdict: pass}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [a]}, expect: {verdict: pass}}
  - {at: 2d, commit: b, ask: {}, finish: {suite: success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: a recorded failure that its own re-run mended refuses nothing
request: {job: suite, step: Test, interval: 1d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {suite: success in Test}}
  - {at: 1d, run: flaky, commit: b, ask: {}, finish: {suite: failure in Test}}
  - {at: 2d, run: flaky, rerun: failed jobs, finish: {suite: success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
  - {delete: flaky, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: a recorded cancellation that a newer run caused refuses nothing while it is listed
request: {job: suite, step: Test, interval: 1d}
history:
  - {at: 0d, commit: a, ask: {}, finish: {suite: success in Test}}
  - {at: 1d, commit: b, ask: {}, finish: {suite: cancelled in Test}, lasted: 1h}
  - {at: 1d59m, commit: c, event: push, finish: {suite: success in Test}}
  - {at: 2d, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass, calls: 3}}
---
name: a recorded failure of another branch refuses nothing
request: {job: suite, step: Test}
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: red, commit: a, event: push, branch: topic, ask: {}, finish: {suite: failure in Test}}
  - {delete: red, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [a]}, expect: {verdict: pass}}
---
name: a store that is down hides no recorded failure
request: {job: suite, step: Test}
history:
  - {at: 0d, commit: a, ask: {}, finish: {suite: success in Test}}
  - {store: down, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [a]}, expect: {verdict: not_measured}, webhook: lost}
---
name: one green leg does not follow a red matrix, and a whole run does
history:
  - {at: 0d, run: red, commit: a, finish: {suite (a): success in Test, suite (b): failure in Test}}
  - {at: 1d, commit: b, event: push, finish: {suite (a): success in Test, suite (b): skipped}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse, workflows: [{run_id: red}]}}
  - {at: 2d, commit: b, event: push, finish: {suite (a): success in Test, suite (b): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
  - {at: 3d, commit: b, event: push, finish: {suite (a): failure in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse}}
---
name: a matrix in which every leg failed is the measure too, unless an earlier one was larger
history:
  - {at: 0d, commit: a, finish: {suite (a): failure in Test, suite (b): failure in Test}}
  - {at: 1d, commit: b, event: push, finish: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: refuse}}
  - {at: 2d, commit: c, finish: {suite (a): success in Test, suite (b): success in Test}}
  - {at: 3d, commit: d, finish: {suite: failure queued}}
  - {at: 4d, commit: e, event: push, finish: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [e, d, c]}, expect: {verdict: refuse}}
---
name: a partial run is measured by a scheduled run of any commit, for thirty days
history:
  - {at: 0d, commit: a, finish: {suite (a): success in Test, suite (b): success in Test}}
  - {at: 29d, commit: b, event: push, finish: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b], events: push}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b]}, expect: {verdict: pass}}
  - {at: 31d, commit: b, event: push, finish: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b]}, expect: {verdict: pass}}
---
name: a scheduled run may shrink the matrix
history:
  - {at: 0d, commit: a, finish: {suite (a): success in Test, suite (b): failure in Test}}
  - {at: 1d, commit: b, finish: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], commits: [b, a]}, expect: {verdict: pass}}
---
name: a list of jobs is judged together
history:
  - {commit: a, finish: {build: success in Build, test: failure in Test, notify: failure}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: [build, test]}], commits: [a]}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: ["*", "!test", "!notify"]}], commits: [a]}, expect: {verdict: pass}}
---
name: a merge queue's run belongs to the branch that it is queued for
history:
  - {commit: a, event: merge_group, branch: gh-readonly-queue/release/v2/pr-12-abc, finish: {suite: success}}
  - {commit: b, event: push, branch: gh-readonly-queue/main/pr-13-abc, finish: {suite: success}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [a], events: merge_group, branch: release/v2}, expect: {verdict: pass}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [a], events: merge_group, branch: release}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [a], events: merge_group}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [a], branch: release/v2}, expect: {verdict: refuse}}
  - {file: release.yml, verify: {workflows: [audit.yml], commits: [b]}, expect: {verdict: refuse}}
---
name: a finished run whose jobs lag is not measured, for an hour
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: lagging, commit: b, finish: {suite: success in Test}}
  - {run: lagging, show: {docs: running}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: not_measured}}
  - {at: 1d2h, file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: pass}}
  - {run: lagging, rerun: all jobs, finish: {suite: success in Test}}
  - {run: lagging, show: {suite (b): running in Test}, spoil: [jobs.status]}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: not_measured}}
---
name: a re-run that skips the work does not turn an early failure green
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: red, commit: b, finish: {suite: failure before Test}}
  - {at: 2d, run: red, rerun: all jobs, finish: {suite: success before Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: refuse}}
---
name: in an unfinished run, only a later success of the same job mends a red
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, run: flaky, commit: b, finish: {suite (a): success in Test}}
  - {at: 2d, run: flaky, rerun: all jobs, finish: {suite (a): failure in Test}}
  - {at: 3d, run: flaky, rerun: all jobs, show: {suite (b): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: refuse}}
  - {run: flaky, show: {suite (a): success in Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: pass}}
---
name: a run that is still going was not cancelled by a newer one
history:
  - {at: 0d, commit: a, finish: {suite: success in Test}}
  - {at: 1d, commit: b, show: {suite: cancelled in Test}}
  - {commit: c, event: push, finish: {}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}], commits: [b, a]}, expect: {verdict: refuse}}
