name: a run with no time of creation can still be idle by its commit
request: {job: audit, step: Audit, interval: 1d, idle_interval: 30d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}, spoil: [created_at]}
  - {at: 2d, ask: {}, expect: {code: idle}}
---
name: a carried job is known for one in whatever order the jobs are listed
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: lost}
  - {at: 1d, run: a, rerun: failed jobs, finish: {}, spoil: [jobs.order], clocks: [{failures: 1}]}
---
name: jobs with no start are not taken for copies of each other
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: lost}
  - {at: 1d, run: a, rerun: all jobs, finish: {audit: failure before Audit}, webhook: lost}
  - {at: 2d, run: a, rerun: all jobs, finish: {audit: failure before Audit}, spoil: [jobs.started_at], clocks: [{failures: 3}]}
---
name: a run with no status has finished if it has a conclusion
request: {job: audit, step: Audit}
history:
  - {at: 0h, ask: {}, finish: {audit: failure before Audit, docs: success}, spoil: [status], webhook: lost}
  - {at: 1h, run: going, ask: {}, expect: {code: first_run}, spoil: [status]}
  - {at: 2h, ask: {}, expect: {code: in_flight}}
---
name: a run with no status, no work and a conclusion holds nothing
request: {job: audit, step: Audit}
history:
  - {at: 0h, ask: {}, finish: {docs: success}, spoil: [status], webhook: lost}
  - {at: 1h, ask: {}, expect: {code: first_run}}
---
name: a run with no start is dated by its job, and is not long
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, ask: {}, finish: {audit: skipped}, spoil: [run_started_at], webhook: free}
  - {at: 2d, finish: {audit: success in Audit}, spoil: [run_started_at], webhook: lost}
  - {at: 7d, ask: {}, expect: {code: not_due, last_run_at: 2d3s}}
  - {at: 8d, finish: {audit: success in Audit}, spoil: [run_started_at, updated_at], webhook: lost}
  - {at: 10d, ask: {}, expect: {code: not_due, last_run_at: 8d3s}}
---
name: an unfinished run with no start may have worked since it last changed
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: slow, show: {}, spoil: [run_started_at]}
  - {at: 1d, ask: {force: true}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 7d, run: slow, show: {audit: "success in Audit, from 7d"}}
  - {at: 8d, ask: {retry_interval: 1d}, expect: {code: not_due, last_run_at: 7d}}
---
name: a run with no attempt is dated by its own start
request: {job: audit, step: Audit}
history:
  - {at: 0d, finish: {audit: "success in Audit, from 1h"}, spoil: [run_attempt]}
  - {at: 1d, ask: {}, expect: {last_run_at: 0d}}
---
name: a doubtful job with no start is not long
request: {job: audit}
history:
  - {at: 0d, finish: {audit: success before Audit}, spoil: [jobs.started_at]}
  - {at: 1d, ask: {}, expect: {code: first_run}}
---
name: a job holds the gate only if its status says that it is going, and it has no conclusion
request: {job: audit, step: Audit, peek: true}
history:
  - {run: a, show: {audit: running before Audit}, spoil: [jobs.status]}
  - {ask: {}, expect: {code: first_run}}
  - {github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "audit", "status": "completed"}]}'}, ask: {}, expect: {code: first_run}}
  - mended: true
    github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "audit", "status": "in_progress", "conclusion": "skipped"}]}'}
    ask: {}
    expect: {code: first_run}
---
name: a step that waits has not started, and one that is canceled needs a span
request: {job: audit, step: Audit, peek: true}
history:
  - {finish: {}}
  - github:
      path: /jobs
      status: 200
      body: |
        {"jobs": [{"name": "audit", "conclusion": "failure", "steps": [
          {"name": "Audit", "status": "waiting"}, {"name": "Audit", "status": "requested"}, {"name": "Audit", "conclusion": "Canceled"}]}]}
    ask: {}
    expect: {code: first_run}
---
name: a cancelled job was cut short if a step that began has no end
history:
  - {at: 0d, commit: a, finish: {suite: success}}
  - {at: 1d, commit: b, finish: {suite: cancelled}}
  - github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "suite", "conclusion": "cancelled", "steps": [{"status": "queued"}]}]}', times: 1}
    file: release.yml
    verify: {workflows: [audit.yml], commits: [b, a]}
    expect: {verdict: pass}
  - github: {path: /jobs, status: 200, body: '{"jobs": [{"name": "suite", "conclusion": "cancelled", "steps": [{"status": "in_progress"}]}]}'}
    file: release.yml
    verify: {workflows: [audit.yml], commits: [b, a]}
    expect: {verdict: refuse}
---
name: a re-run that is queued has not finished, though it keeps its conclusion
request: {job: audit, step: Audit}
history:
  - {run: a, ask: {}}
  - github:
      path: audit.yml/runs
      status: 200
      body: '{"workflow_runs": [{"id": 1002, "status": "queued", "conclusion": "failure", "head_branch": "main"}]}'
    ask: {}
    expect: {code: in_flight, reason: "@a"}
