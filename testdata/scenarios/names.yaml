name: a pattern is compared with the last segment, with or without its groups
request: {step: Audit}
history:
  - {finish: {"nightly / Audit (ubuntu, 22)": success in Audit}}
  - {at: 1d, check: {job: audit}, expect: {code: not_due}}
  - {check: {job: "AUDIT (Ubuntu, 22)"}, expect: {code: not_due}}
  - {check: {job: "a*t"}, expect: {code: not_due}}
  - {check: {job: "audit*"}, expect: {code: not_due}}
  - {check: {job: "audit (ubuntu*)"}, expect: {code: not_due}}
  - {check: {job: "audit (macos, 22)"}, expect: {code: first_run}}
  - {check: {job: audi}, expect: {code: first_run}}
  - {check: {job: udit}, expect: {code: first_run}}
  - {check: {job: "nightly*"}, expect: {code: first_run}}
---
name: a pattern that names a caller is compared with the whole name
request: {step: Audit}
history:
  - {finish: {"weekly (2) / audit (arm)": success in Audit, "outer / inner / scan": success in Audit}}
  - {at: 1d, check: {job: weekly / audit}, expect: {code: not_due}}
  - {check: {job: weekly (2) / audit}, expect: {code: not_due}}
  - {check: {job: weekly / audit (arm)}, expect: {code: not_due}}
  - {check: {job: "Weekly / *"}, expect: {code: not_due}}
  - {check: {job: weekly (3) / audit}, expect: {code: first_run}}
  - {check: {job: daily / audit}, expect: {code: first_run}}
  - {check: {job: outer / inner / scan}, expect: {code: not_due}}
  - {check: {job: "* / scan"}, expect: {code: not_due}}
  - {check: {job: inner / scan}, expect: {code: first_run}}
---
name: a caller's name is not its job's
request: {job: audit, step: Audit}
history:
  - {finish: {audit / Gate: success in Audit}}
  - {at: 1d, ask: {}, expect: {code: first_run}}
---
name: several groups, and groups within groups, may be left off
request: {step: Audit}
history:
  - {finish: {"audit (linux) (22)": success in Audit, "scan (go (tip), arm)": success in Audit, "lint (fast) again": success in Audit}}
  - {at: 1d, check: {job: audit}, expect: {code: not_due}}
  - {check: {job: scan}, expect: {code: not_due}}
  - {check: {job: lint}, expect: {code: first_run}}
---
name: only the star is special in a pattern
history:
  - {finish: {"c++ [x86]": "success in Build?", axb: success in Build}}
  - {at: 1d, check: {job: "c++ [x86]", step: "Build?"}, expect: {code: not_due}}
  - {check: {job: a.b, step: Build}, expect: {code: first_run}}
  - {check: {job: "a?b", step: Build}, expect: {code: first_run}}
  - {check: {job: axb, step: "Buil?"}, expect: {code: first_run}}
---
name: a list is one gate, in any order and either spelling
request: {step: [Build, Test]}
history:
  - {at: 0d, ask: {job: [build, test]}, finish: {build: success in Build, test: success in Test}}
  - {at: 1d, ask: {job: [test, build], step: "Test\nBuild"}, expect: {code: not_due, source: cache}}
  - {ask: {job: "  test \r\n\r\nbuild\r\n"}, expect: {code: not_due, source: cache}}
  - {ask: {job: [build, test, build]}, expect: {code: not_due, source: cache}, clocks: [{job: "build\ntest", step: "Build\nTest"}]}
---
name: a list is never split at commas
request: {step: Build}
history:
  - {at: 0d, finish: {build: success in Build, signed: success in Build}}
  - {at: 1d, check: {job: "build, signed"}, expect: {code: first_run}}
  - {finish: {"Build, signed": success in Build}}
  - {check: {job: "build, signed"}, expect: {code: not_due}}
  - {check: {job: build, step: "Build, Test"}, expect: {code: first_run}}
---
name: a list holds fifty patterns
request: {peek: true}
history:
  - {ask: {job: {names: 50}, step: {names: 50}}, expect: {code: first_run}}
  - {ask: {job: {names: 51}}, expect: {error: [HTTP 400, job]}}
  - {ask: {job: audit, step: {names: 51}}, expect: {error: [HTTP 400, step]}}
---
name: any job of a list is the work, and any of them fails it
request: {job: [build, test], step: [Build, Test], retry_interval: 1d}
history:
  - {at: 0d, ask: {}, finish: {build: success in Build, test: skipped, notify: failure}}
  - {at: 2d, ask: {}, expect: {code: not_due}, clocks: [{health: ok}]}
  - {at: 7d, ask: {}, finish: {build: success in Build, test: failure before Test}, clocks: [{health: failing, last_run_at: 7d}]}
  - {at: 8d, ask: {}, expect: {code: due}}
---
name: a job that a list leaves out is neither work nor failure
request: {job: ["!notify", "*", "!gate", "!test (canary)"], step: "*"}
history:
  - {at: 0d, ask: {}, finish: {test: skipped, Notify (chat): success in Post}}
  - {at: 1d, ask: {}, expect: {code: first_run}, finish: {test (stable): success in Test, test (canary): failure in Test}}
  - {at: 2d, ask: {}, expect: {code: not_due}, clocks: [{health: ok, failures: 0}]}
---
name: a step is a pattern, compared with its case
request: {job: pack}
history:
  - {finish: {pack: "success in Pack (arm), before Sign"}}
  - {at: 1d, check: {step: "Pack (*)"}, expect: {code: not_due}}
  - {check: {step: "  Pack (arm) "}, expect: {code: not_due}}
  - {check: {step: [Sign, "Pack*"]}, expect: {code: not_due}}
  - {check: {step: "pack (*)"}, expect: {code: first_run}}
  - {check: {step: Pack}, expect: {code: first_run}}
  - {check: {step: [Sign, Ship]}, expect: {code: first_run}}
  - {check: {step: ["*", "!Pack*", "!Checkout"]}, expect: {code: first_run}}
---
name: a marker is read with its case, and a spoilt one belongs to no scope
request: {job: "audit*", step: Audit, peek: true}
history:
  - finish:
      "audit (scoped: API)": success in Audit
      "audit (Scoped: web)": success in Audit
      "audit (scoped: db...": success in Audit
  - at: 1d
    select: {candidates: [API, api, web, db, {scope: ""}]}
    expect: {codes: [not_due, first_run, first_run, first_run, first_run]}
---
name: a marker on the caller gives its jobs the scope
request: {job: audit, step: Audit}
history:
  - {finish: {"call (scoped: api) / audit": success in Audit}}
  - {at: 1d, select: {candidates: [api, {scope: ""}]}, expect: {codes: [not_due, first_run]}}
---
name: a scope that GitHub may cut off gets a warning
request: {job: audit, step: Audit}
history:
  - {ask: {scope: aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeeffffffffff}, expect: {warnings: []}}
  - {ask: {scope: aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeeffffffffffg}, expect: {warnings: "60"}}
---
name: check names the nearest job or step when it finds none
history:
  - {check: {job: audit, step: Audit}, expect: {warnings: []}}
  - {times: 3, every: 1d, finish: {Audit the parser: success in Run the audit}}
  - {check: {job: audit, step: Audit}, expect: {code: first_run, warnings: Audit the parser}}
  - {check: {job: audit the parser, step: Audit}, expect: {code: first_run, warnings: Run the audit}}
  - {check: {job: audit the parser, step: Run the audit}, expect: {code: not_due, warnings: []}}
---
name: check does not warn of a job that was only skipped, or that died early
request: {job: audit, step: Audit}
history:
  - {finish: {audit: skipped}}
  - {run: a, check: {}, expect: {code: first_run, warnings: []}, finish: {audit: failure before Audit}}
  - {check: {}, expect: {code: first_run, warnings: []}}
---
name: check takes a skipped call for its job, and no other skipped job
request: {job: weekly / audit, step: Audit}
history:
  - {finish: {monthly: skipped, weekly: success}}
  - {check: {}, expect: {warnings: monthly}}
  - {finish: {weekly: skipped}}
  - {check: {}, expect: {warnings: []}}
---
name: check judges names only by finished runs, and by any of a job's steps
request: {job: audit, step: Audit}
history:
  - {show: {}}
  - {run: a, check: {}, expect: {warnings: []}, finish: {audit: "success before Audit, in Report"}}
  - {check: {}, expect: {warnings: []}}
---
name: a name that GitHub cut off among its values, or with a blank segment, still matches
request: {step: Audit}
history:
  - {finish: {"audit (linux / arm, a very long val...": success in Audit, "call / / scan": success in Audit}}
  - {at: 1d, check: {job: audit}, expect: {code: not_due}}
  - {check: {job: "*scan"}, expect: {code: not_due}}
