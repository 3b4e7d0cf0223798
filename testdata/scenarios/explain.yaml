name: runs that cannot count say why
request: {job: audit, step: Audit, branch: main}
history:
  - {run: fork, fork: true, finish: {audit: success in Audit}}
  - {run: topic, branch: topic, finish: {audit: success in Audit}}
  - {run: other job, finish: {lint: success}}
  - {run: other scope, finish: {"audit (scoped: api)": success in Audit}}
  - {run: skipped, finish: {audit: skipped}}
  - {run: early, finish: {audit: failure before Audit}}
  - {run: renamed, finish: {audit: success in Scan}}
  - {run: going, show: {audit: running in Audit}}
  - run: own
    check: {}
    expect:
      why: {own: asking run, fork: fork, topic: '"topic"', other job: no job matches, other scope: other scopes, skipped: was skipped,
        early: ["does not count", without starting], renamed: without listing, going: not finished}
---
name: the run that counts names the jobs that worked
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: forgotten, finish: {audit: success in Audit}}
  - {at: 10d, run: older, finish: {audit: success in Audit}}
  - {at: 11d, run: newer, finish: {audit (a): success in Audit, audit (b): skipped}}
  - at: 12d
    check: {}
    expect: {why: {newer: ["counts: ", did the work, "not: skipped", "not: more"], older: could not change, forgotten: null}}
---
name: an old run that dates the last work is explained, in a few of its jobs
request: {job: audit}
history:
  - {at: 0d, run: a, finish: {audit (a): success, audit (b): success, audit (c): success, audit (d): success, audit (e): success}}
  - {at: 20d, run: b, finish: {audit: failure}}
  - {at: 30d, check: {}, expect: {why: {a: and 2 more, b: no step is named}}}
---
name: a job is explained once, however many attempts list it
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: carried, finish: {audit: failure before Audit}}
  - {at: 1d, run: carried, rerun: failed jobs, finish: {}}
  - {run: repeated, finish: {audit: skipped}}
  - {at: 2d, run: repeated, rerun: all jobs, finish: {audit: skipped}}
  - {check: {}, expect: {why: {carried: [failure, "not: ;"], repeated: [skipped, "not: ;"]}}}
---
name: a run from the future, and one that cannot be read, say so
request: {job: audit, step: Audit}
history:
  - {at: 1d, run: ahead, finish: {audit: success in Audit}}
  - {at: 0d, check: {}, expect: {why: {ahead: [does not count, believable]}}}
  - {github: {path: /jobs, status: 403}, check: {}, expect: {why: {ahead: could not be read}}}
---
name: a job that both asks and works explains why nothing counts
request: {job: gate}
history:
  - {run: a, finish: {}}
  - {at: 1d, check: {}, expect: {why: {a: cannot be told from a skip}}}
---
name: a bypass has nothing to explain
history:
  - {run: a, finish: {}}
  - {check: {force: true}, expect: {why: {a: null}, calls: 0}}
---
name: runs that are passed over for a long one, or in doubt, or partial, say so
request: {job: audit, counted_events: all}
history:
  - {at: 0d, run: night, finish: {audit (a): success, audit (b): success, audit (c): success before Audit}, lasted: 59s}
  - {at: 1d, run: push, event: push, finish: {audit (a): success}}
  - {run: hollow, finish: {audit: success before Audit}}
  - {at: 2d, check: {}, expect: {why: {night: ["counts: ", "not: (c)"], push: [partial, "@night"], hollow: skipped some steps}}}
  - {github: {path: /jobs, status: 403}, check: {}, expect: {why: {night: cannot be told from a skip}}}
  - {mended: true, finish: {audit: success}, lasted: 30m}
  - {at: 3d, run: short, finish: {audit: skipped}}
  - {check: {}, expect: {why: {short: a longer run proves}}}
---
name: with the store, refused and examined runs say so
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: failed, ask: {}, finish: {audit: failure before Audit}}
  - {pause: 1h, run: refused, ask: {}, finish: {audit: skipped}}
  - {at: 2h, run: rerun, ask: {}, finish: {audit: skipped}, webhook: lost}
  - {pause: 3h, run: rerun, rerun: all jobs, ask: {}, finish: {audit: success in Audit}, webhook: lost}
  - at: 4h
    check: {peek: true, branch: main}
    expect: {why: {failed: examined before, refused: was told to skip, rerun: had been told to skip}}
  - {run: loop, ask: {scope: api}, finish: {audit: success in Audit}, webhook: lost}
  - {check: {peek: true, branch: main}, expect: {why: {loop: names no scope}}}
---
name: the re-run of a job that both asks and works says why it does not count
request: {job: gate}
history:
  - {at: 0d, finish: {}}
  - {at: 1d, run: a, ask: {}, finish: {gate: failure}, webhook: lost}
  - {at: 2d, run: a, rerun: all jobs, finish: {}, webhook: lost}
  - {check: {peek: true, branch: main}, expect: {why: {a: may be the job that asks}}}
---
name: a job with no time at all says so
request: {job: audit, step: Audit}
history:
  - {run: a, finish: {audit: success in Audit}, spoil: [created_at, run_started_at, jobs.started_at]}
  - {check: {}, expect: {code: first_run, why: {a: no believable time}}}
---
name: an explanation is of the scope that asked
request: {job: audit, step: Audit}
history:
  - {select: {candidates: {names: 50}}, finish: {audit: skipped}}
  - {run: a, finish: {audit: success in Audit}, webhook: lost}
  - {check: {peek: true, branch: main}, expect: {why: {a: did the work}}}
