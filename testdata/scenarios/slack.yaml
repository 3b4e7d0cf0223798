name: slack is the least of half a tick, half an interval, and the greater of half a day and a quarter of an interval
request: {job: audit, step: Audit, peek: true}
history:
  - {finish: {audit: success in Audit}}
  - {ask: {interval: 7d, tick: 1d}, expect: {next_due_at: 6d12h}}
  - {ask: {interval: 7d, tick: 2d}, expect: {next_due_at: 6d}}
  - {ask: {interval: 7d, tick: 7d}, expect: {next_due_at: 5d6h}}
  - {ask: {interval: 30d, tick: 7d}, expect: {next_due_at: 26d12h}}
  - {ask: {interval: 3d, tick: 7d}, expect: {next_due_at: 2d6h}}
  - {ask: {interval: 36h, tick: 7d}, expect: {next_due_at: 24h}}
  - {ask: {interval: 20h, tick: 7d}, expect: {next_due_at: 10h}}
---
name: a retry interval has its own slack
request: {job: audit, step: Audit, interval: 28d, retry_interval: 4d, tick: 7d}
history:
  - {ask: {}, finish: {audit: failure in Audit}}
  - {at: 1d, ask: {}, expect: {next_due_at: 3d}}
---
name: a weekly cron that fires thirteen hours late does not lose the next week
request: {job: audit, step: Audit, interval: weekly, tick: "17 3 * * 1"}
history:
  - {at: 13h, ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, check: {}, expect: {code: due}}
  - {ask: {}, expect: {code: due}}
---
name: spare crons do not repeat a daily job
request: {job: audit, step: Audit, interval: daily, tick: "17 3 * * *\n17 9 * * *\r\n17 15 * * *\n"}
history:
  - {at: 0h, ask: {}, finish: {audit: success in Audit}}
  - {at: 6h, times: 2, every: 6h, ask: {}, expect: {code: not_due, next_due_at: 18h, warnings: []}}
  - {at: 1d, ask: {}, expect: {code: due}}
---
name: the slack of several crons goes by their gaps, also across midnight
request: {job: audit, step: Audit, interval: 1d, peek: true}
history:
  - {finish: {audit: success in Audit}}
  - {ask: {tick: "0 23 * * *\n0 1 * * *"}, expect: {next_due_at: 13h}}
  - {ask: {tick: "0 23 * * *\n0 1 * * *", interval: 21h}, expect: {next_due_at: 20h}}
  - {ask: {tick: "0 6 * * *\n0 6 * * 1"}, expect: {next_due_at: 12h}}
  - {ask: {tick: "0 6 * * 1\n0 6 * * 3", interval: 14d}, expect: {next_due_at: 13d}}
---
name: several crons are silent after their longest gap and two days
request: {job: audit, step: Audit, interval: 30d, tick: "17 3 * * 1\n17 3 * * 3"}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 7d, clocks: [{health: ok}]}
  - {at: 7d1s, clocks: [{health: silent}]}
---
name: a month is thirty days, and a few minutes get a warning
request: {job: audit, step: Audit, peek: true}
history:
  - {ask: {interval: 1mo}, expect: {interval_days: 30, warnings: []}}
  - {ask: {interval: 2 Months}, expect: {interval_days: 60, warnings: []}}
  - {ask: {interval: MONTHLY}, expect: {interval_days: 30, warnings: []}}
  - {ask: {interval: 1M}, expect: {warnings: minutes}}
  - {ask: {interval: 4m59s}, expect: {warnings: minutes}}
  - {ask: {interval: 5m}, expect: {warnings: []}}
  - {ask: {interval: 0}, expect: {warnings: []}}
---
name: two crons an hour apart lose no night when they come sooner than the night before
request: {job: audit, step: Audit, interval: daily, tick: "17 3 * * *\n17 4 * * *"}
history:
  - {at: 5h, ask: {}, finish: {audit: success in Audit}}
  - {at: 6h, ask: {}, expect: {code: not_due, next_due_at: 17h30m}}
  - {at: 1d, ask: {}, expect: {code: due}}
---
name: a weekend is too long a gap for a daily job's slack, but the night is not
request: {job: audit, step: Audit, interval: daily, tick: "17 3,4 * * 1-5", peek: true}
history:
  - {finish: {audit: success in Audit}}
  - {ask: {}, expect: {next_due_at: 12h30m}}
  - {ask: {interval: 4h}, expect: {next_due_at: 3h30m}}
---
name: an hourly cron is silent after two hours and a day
request: {job: audit, step: Audit, tick: 1h}
history:
  - {ask: {}, finish: {audit: success in Audit}}
  - {at: 26h, clocks: [{health: ok}]}
  - {at: 26h1s, clocks: [{health: silent}]}
