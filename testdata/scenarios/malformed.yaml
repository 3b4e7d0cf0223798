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
