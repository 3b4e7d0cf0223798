name: the brake's warning names what to mend
request: {job: audit}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, finish: {audit: failure}}
  - {at: 2d, ask: {}, expect: {code: unproven, warnings: name its costly}}
  - {times: 2, every: 1d, ask: {scope: api}, finish: {"audit (scoped: web)": success}}
  - {at: 4d, ask: {scope: api}, expect: {code: unproven, warnings: marker}}
---
name: a run that GitHub lists under another branch is unproven, and needs no look
request: {job: audit, step: Audit, retry_interval: 1d}
history:
  - {at: 0d, times: 2, every: 1d, branch: topic, claims: {ref: refs/heads/main}, ask: {}, finish: {audit: success in Audit}, webhook: free}
  - {at: 2d, ask: {}, expect: {code: unproven, warnings: "`branch`"}}
---
name: a job that is always skipped does not trip the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {audit: skipped}}
---
name: a skipped matrix, whose name has no marker, does not trip the brake
request: {job: "audit*", step: Audit, scope: api}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {"audit (scoped: ${{ matrix.dir }})": skipped}}
---
name: a failure before the named step does not trip the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {audit: failure before Audit}}
---
name: a finder that dies before it lists its step does not trip the brake
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {finder: failure}}
---
name: with no step, a job that was cancelled in the queue does not trip the brake, and one cancelled at work does
request: {job: audit}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {audit: cancelled queued}}
  - {at: 3d, times: 2, every: 1d, ask: {}, finish: {audit: cancelled}}
  - {at: 5d, ask: {}, expect: {code: unproven}}
---
name: a green loop that never began its step does not trip the brake
request: {job: audit, step: Audit, candidates: [api]}
history:
  - {at: 0d, times: 3, every: 1d, select: {}, expect: {codes: [first_run]}, finish: {audit: success before Audit}}
---
name: a grant that is still out does not count towards the brake
request: {job: adit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 1d, run: going, ask: {}}
  - {ask: {}, expect: {code: in_flight, warnings: []}}
---
name: a real run that never asked lifts the brake
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, times: 2, every: 1h, ask: {}, finish: {lint: success}}
  - {at: 2h, finish: {audit: success in Audit}}
  - {at: 3h, ask: {}, expect: {code: not_due, warnings: []}, clocks: [{health: ok}]}
---
name: the brake runs from the start of the later run, not from its ask
request: {job: adit}
history:
  - {at: 0d, run: slow, show: {}}
  - {at: 1d, run: quick, show: {}}
  - {at: 1d1h, run: quick, ask: {}, finish: {audit: success}}
  - {at: 2d, run: slow, ask: {}, finish: {audit: success}}
  - {at: 3d, ask: {}, expect: {code: unproven, next_due_at: 7d12h}, clocks: [{next_due_at: 7d12h}]}
---
name: a grant whose run has vanished is dated by the start that its own look saw
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, webhook: lost}
  - {at: 1d, expired: true, run: slow, show: {}}
  - {at: 1d2h, run: slow, ask: {}}
  - {at: 2d, expired: true, ask: {}, expect: {code: unproven, next_due_at: 7d12h}}
---
name: a start in the future does not lengthen the brake
request: {job: adit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 30d, run: ahead, show: {}}
  - {at: 1d, run: ahead, ask: {}, finish: {audit: success}}
  - {at: 2d, ask: {}, expect: {code: unproven, next_due_at: 7d12h}}
---
name: work that has no believable time trips the brake
request: {job: audit, step: Audit}
history:
  - {at: 30d, run: a, show: {}}
  - {run: b, show: {}}
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: b, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
---
name: a costly step that never shows its end trips the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, run: a, ask: {}, finish: {}, webhook: lost}
  - {run: a, show: {audit: running in Audit}}
  - {at: 1d, run: b, ask: {}, finish: {}, webhook: lost}
  - {run: b, show: {audit: running in Audit}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
---
name: a re-run that shows nothing does not unprove the attempt that worked
request: {job: audit, step: Audit, interval: 1d}
history:
  - {at: 0d, run: a, ask: {}, finish: {audit: success in Audit}}
  - {at: 2d, run: a, rerun: all jobs, ask: {}, webhook: lost, finish: {}}
  - {at: 3d, expired: true, ask: {}, finish: {}}
  - {at: 3d2h, ask: {peek: true}, expect: {code: due, warnings: []}, clocks: [{health: ok}]}
---
name: a skipped leg beside one that never had a runner does not trip the brake
request: {job: audit, step: Audit}
history:
  - {at: 0d, times: 3, every: 1d, ask: {}, expect: {code: first_run}, finish: {audit (a): skipped, audit (b): failure queued}}
---
name: with no step too, work that has no believable time trips the brake
request: {job: audit}
history:
  - {at: 30d, times: 2, run: ahead $n, show: {}}
  - {at: 0d, times: 2, every: 1d, run: ahead $n, ask: {}, finish: {audit: success}}
  - {at: 2d, ask: {}, expect: {code: unproven}}
---
name: grants are given up only by a look that was for their clock
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, times: 2, every: 1h, ask: {force: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 2d, expired: true, select: {candidates: [{scope: ""}, web]}, expect: {warnings: []}}
  - {at: 7d, pause: 8d, ask: {}, expect: {code: paused, warnings: []}}
---
name: the brake does not hold a holder back
request: {job: adit}
history:
  - {run: holder, ask: {}}
  - {times: 2, ask: {force: true}, finish: {audit: success}}
  - {run: holder, ask: {}, expect: {code: first_run}}
---
name: a re-run does not give up on its own earlier grant
request: {job: audit, step: Audit}
history:
  - {at: 0d, ask: {}, finish: {lint: success}}
  - {at: 1d, run: a, ask: {}, finish: {audit: failure before Audit}, webhook: lost}
  - {at: 2d, run: a, rerun: all jobs, ask: {}, expect: {code: first_run, warnings: []}}
---
name: a forced run's grant is dated by its start, once that is seen
request: {job: adit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 1d, run: slow, show: {}}
  - {at: 1d5h, run: slow, ask: {force: true}, finish: {audit: success}, clocks: [{next_due_at: 7d12h}]}
---
name: a run of another branch holds its grant until it ends
request: {job: audit, step: Audit, branch: master}
history:
  - {run: going, ask: {}}
  - {ask: {}, expect: {code: in_flight}}
---
name: an attempt from before a run's grant does not make that unproven
request: {job: audit}
history:
  - {at: 0d, ask: {}, finish: {audit: success}}
  - {at: 1d, store: full, run: a, ask: {}, finish: {audit: success before Audit}, webhook: lost}
  - {at: 2d, run: b, ask: {}, finish: {audit: success before Audit}, webhook: lost}
  - {at: 8d, mended: true, run: a, rerun: all jobs, ask: {}, expect: {code: due}, finish: {audit: skipped}}
  - {at: 9d, run: b, rerun: all jobs, ask: {}, expect: {code: due}, finish: {audit: skipped}}
  - {at: 10d, ask: {}, expect: {code: due}}
---
name: a re-run that the brake holds does not prolong it
request: {job: misspelt, step: Audit, interval: 7d}
history:
  - {at: 0d, ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, run: second, ask: {}, finish: {audit: success in Audit}}
  - {at: 5d, run: second, rerun: all jobs, ask: {}, expect: {code: unproven}, finish: {audit: skipped}}
  - {at: 8d, ask: {}, expect: {should_run: true}}
