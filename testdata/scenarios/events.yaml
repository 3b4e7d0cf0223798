name: only the cron is held back, unless other events are named
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, event: push, ask: {}, expect: {code: bypassed, calls: 0, warnings: [], reason: push}, finish: {audit: skipped}}
  - {event: issues, ask: {}, expect: {code: bypassed}, finish: {audit: skipped}}
  - {event: workflow_dispatch, ask: {}, expect: {code: bypassed}, finish: {audit: skipped}}
  - {event: repository_dispatch, ask: {}, expect: {code: bypassed}, finish: {audit: skipped}}
  - {event: push, ask: {gated_events: " ", bypass_events: null}, expect: {code: bypassed}, finish: {audit: skipped}}
  - {event: push, ask: {bypass_events: issues}, expect: {code: not_due, warnings: []}}
  - {event: push, ask: {gated_events: all}, expect: {code: not_due, warnings: []}}
  - {event: push, check: {}, expect: {code: bypassed, calls: 0}}
  - {event: push, ask: {gated_events: "schedule, push"}, expect: {code: not_due, warnings: []}}
  - {ask: {}, expect: {code: not_due, warnings: []}}
---
name: a dispatch is gated if it is named, or nothing is to bypass
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, event: workflow_dispatch, ask: {gated_events: workflow_dispatch}, expect: {code: not_due, warnings: []}}
  - {event: workflow_dispatch, ask: {gated_events: workflow_dispatch, bypass_events: push}, expect: {code: not_due}}
  - {event: workflow_dispatch, ask: {gated_events: schedule, bypass_events: none}, expect: {code: not_due}}
  - {event: repository_dispatch, ask: {gated_events: schedule, bypass_events: none}, expect: {code: not_due}}
  - {event: push, ask: {gated_events: schedule, bypass_events: none}, expect: {code: bypassed}}
  - {event: workflow_dispatch, ask: {gated_events: workflow_dispatch, bypass_events: workflow_dispatch}, expect: {code: bypassed}}
  - {event: workflow_dispatch, ask: {gated_events: all}, expect: {code: bypassed}}
---
name: an event in both lists is bypassed, and a peek is bypassed by neither
request: {job: audit, step: Audit}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 1d, event: push, ask: {gated_events: push, bypass_events: push}, expect: {code: bypassed}}
  - {event: push, ask: {gated_events: schedule, peek: true}, expect: {code: not_due}}
  - {event: push, ask: {force: true, peek: true}, expect: {code: bypassed}}
---
name: an event that is not gated passes a pause and a spent pool
pools: llm=1/1d
request: {job: audit, step: Audit, pool: llm, gated_events: schedule}
history:
  - {run: a, ask: {}}
  - {pause: 1d, event: push, ask: {}, expect: {code: bypassed}}
  - {event: push, select: {candidates: [a, b], limit: 1}, expect: {codes: [bypassed, deferred]}}
---
name: the reference's gate holds back a push, and tells it of gated_events unless either list was given
request: {}
history:
  - {event: push, ask: {}, expect: {code: first_run, warnings: []}, finish: {finder: success in Run finder}}
  - {at: 1d, event: push, ask: {}, expect: {code: not_due, warnings: gated_events}}
  - {event: push, check: {}, expect: {code: not_due, warnings: gated_events}}
  - {event: push, ask: {gated_events: push}, expect: {code: not_due, warnings: []}}
  - {event: push, ask: {bypass_events: none}, expect: {code: not_due, warnings: []}}
  - {event: push, ask: {bypass_events: workflow_dispatch}, expect: {code: not_due, warnings: []}}
  - {event: push, ask: {gated_events: " ", bypass_events: null}, expect: {warnings: gated_events}}
  - {event: repository_dispatch, ask: {}, expect: {code: not_due, warnings: []}}
  - {ask: {}, expect: {code: not_due, warnings: []}}
---
name: so is a pull request that is refused for any reason
request: {}
history:
  - {run: a, event: pull_request, branch: topic, ask: {}, expect: {code: first_run, warnings: []}}
  - {event: pull_request, branch: topic, ask: {}, expect: {code: in_flight, warnings: gated_events}}
  - {pause: 1d, event: pull_request, branch: topic, select: {candidates: [a]}, expect: {codes: [paused], warnings: gated_events}}
---
name: a name that is no event gets a warning
request: {job: audit, step: Audit, peek: true}
history:
  - {ask: {bypass_events: pull-request}, expect: {warnings: pull-request}}
  - {ask: {gated_events: [schedule, cron]}, expect: {warnings: cron}}
  - {ask: {gated_events: [schedule, merge_group, workflow_run, pull_request_target], bypass_events: [release]}, expect: {warnings: []}}
---
name: a bypass from a pull request, a merge queue or a tag stores nothing
request: {job: audit, step: Audit, gated_events: schedule}
history:
  - {event: pull_request, branch: topic, ask: {}, expect: {code: bypassed, warnings: []}}
  - {event: pull_request_target, branch: topic, ask: {}, expect: {code: bypassed}}
  - {event: merge_group, branch: gh-readonly-queue/main/pr-1-abc, ask: {}, expect: {code: bypassed, warnings: []}}
  - {event: push, branch: v1, tag: true, ask: {}, expect: {code: bypassed, warnings: []}}
  - {event: push, branch: v1, tag: true, ask: {branch: "*"}, expect: {code: bypassed}}
  - {event: pull_request, branch: topic, select: {candidates: [a]}, expect: {selected: [a]}}
  - {event: pull_request, branch: topic, ask: {gated_events: pull_request, force: true}, clocks: []}
  - {event: push, ask: {}, clocks: [{branch: main, last_code: bypassed}]}
---
name: a gated pull request has a clock of its head branch
request: {job: audit, step: Audit, gated_events: pull_request}
history:
  - {event: pull_request, branch: topic, ask: {}, finish: {audit: success in Audit}, clocks: [{branch: topic}]}
  - {at: 1d, event: pull_request, branch: topic, ask: {}, expect: {code: not_due, warnings: []}}
  - {event: pull_request, branch: other, ask: {}, expect: {code: first_run}}
---
name: a gated tag, merge queue or token with no ref is told to name a branch
request: {job: audit, step: Audit, bypass_events: none}
history:
  - {event: release, branch: v1, tag: true, ask: {}, expect: {warnings: "`branch`"}}
  - {event: merge_group, branch: gh-readonly-queue/main/pr-1-abc, ask: {}, expect: {warnings: "`branch`"}}
  - {event: deployment, claims: {ref: ""}, ask: {}, expect: {warnings: "`branch`"}}
  - {event: release, branch: v2, tag: true, ask: {branch: "*"}, expect: {warnings: []}}
  - {event: push, branch: topic, ask: {}, expect: {warnings: []}}
---
name: a branch that a rename left behind costs one run an interval, and says so
request: {job: audit, step: Audit, branch: master}
history:
  - {at: 0d, times: 2, every: 1d, ask: {}, expect: {code: first_run, warnings: master}, finish: {audit: success in Audit}}
  - {at: 2d, ask: {}, expect: {code: unproven, next_due_at: 7d12h, warnings: "`branch`"}, clocks: [{health: miswired, hint: "`branch`"}]}
  - {at: 8d, ask: {}, expect: {should_run: true}, finish: {audit: success in Audit}, webhook: lost}
  - {at: 9d, ask: {}, expect: {code: unproven}}
---
name: any other ask from outside the gate's branch stores nothing
request: {job: audit, step: Audit, branch: main}
history:
  - {event: push, branch: topic, ask: {gated_events: push}, expect: {code: first_run}}
  - {event: workflow_dispatch, branch: topic, ask: {}, expect: {code: bypassed}}
  - {event: workflow_dispatch, branch: topic, ask: {bypass_events: none}, expect: {code: first_run}, clocks: []}
