name: the nearest commit decides, and on it the latest run
history:
  - {at: 0d, file: ci.yml, commit: b, finish: {test: failure}}
  - {at: 1d, file: ci.yml, commit: a, finish: {test: success}}
  - {file: release.yml, verify: {workflows: [ci.yml], commits: [c, b, a]}, expect: {verdict: refuse, reason: failure}}
  - {at: 2d, run: green, file: ci.yml, commit: b, event: push, finish: {test: success}}
  - {at: 3d, file: ci.yml, commit: b, finish: {test: cancelled}}
  - {file: ci.yml, commit: c, event: pull_request, finish: {test: failure}}
  - {file: ci.yml, commit: c, fork: true, finish: {test: failure}}
  - file: release.yml
    verify: {workflows: [ci.yml], commits: [c, b, a]}
    expect: {verdict: pass, workflows: [{file: ci.yml, verdict: pass, run_id: green, distance: 1, conclusion: success}]}
  - {file: release.yml, verify: {workflows: [ci.yml], commits: [b], max_age: 12h}, expect: {verdict: refuse, reason: 12 hours}}
  - {file: release.yml, verify: {workflows: "ci.yml, lint.yml", commits: [b]}, expect: {verdict: refuse, reason: lint.yml}}
---
name: a tag is judged on the default branch
history:
  - {file: ci.yml, finish: {test: success}}
  - {file: release.yml, branch: v2, tag: true, verify: {workflows: ci.yml}, expect: {verdict: pass}}
  - {file: release.yml, branch: v2, verify: {workflows: ci.yml}, expect: {verdict: refuse}}
---
name: a gated workflow is judged by its job, past the green ticks that skipped it
request: {job: suite, step: Test}
history:
  - {at: 0d, run: red, ask: {}, finish: {suite (linux): success in Test, suite (windows): cancelled in Test}}
  - {at: 1d, ask: {}, finish: {suite: skipped}}
  - {file: release.yml, verify: {workflows: [audit.yml]}, expect: {error: "HTTP 400"}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}]}, expect: {verdict: refuse, reason: cancelled}}
  - {at: 2d, run: red, rerun: failed jobs, finish: {suite (windows): success in Test, publish: failure}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}]}, expect: {verdict: pass}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}], max_age: 1d}, expect: {verdict: refuse}}
---
name: a re-run that skips the work does not turn a failure green
history:
  - {at: 0d, run: a, finish: {suite: failure in Test}}
  - {at: 1d, run: a, rerun: all jobs, finish: {suite: success before Test}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite, step: Test}]}, expect: {verdict: refuse}}
---
name: what could not be read is not measured, even beside a refusal
history:
  - {file: ci.yml, finish: {test: failure}}
  - github: {path: lint.yml, status: 502}
    file: release.yml
    verify: {workflows: [ci.yml, lint.yml]}
    expect: {verdict: not_measured, reason: "3 attempts: HTTP 502 (Bad Gateway), though the retry budget is not spent"}
  - {github: {status: 502}, file: release.yml, verify: {workflows: [a.yml, b.yml, c.yml]}, expect: {verdict: not_measured, calls: 7, reason: retries is spent}}
---
name: a re-run that timed out takes back a pass
history:
  - {at: 0d, run: a, finish: {suite: success}}
  - {at: 1d, run: a, rerun: all jobs, finish: {suite: cancelled}}
  - {file: release.yml, verify: {workflows: [{file: audit.yml, job: suite}]}, expect: {verdict: refuse, reason: cancelled}}
