name: duegate
description: Ask whether a costly job is due, which of many scopes are, or whether a release has passed its suites.
branding: {icon: clock, color: green}

# A blank input is "not given", so every default but these few is the service's own.
inputs:
  mode:
    description: >-
      `decide` (is this job due?), `select` (which of these scopes are?), `verify` (may this commit be released?),
      `status` (write this repository's answers into the summary) or `spend` (report what this run cost).
    default: decide
  url:
    description: The service's address. Without it, the answer comes from the run history alone.
  audience:
    description: The audience of the OIDC token, as in the service's DUEGATE_AUDIENCE.
    default: duegate
  token:
    description: "A GitHub token with `actions: read`, for answering without the service; with `actions: write`, for `on-skip: cancel`. It is never sent to the service."
    default: ${{ github.token }}
  on-error:
    description: What to do when the service gives no answer. One of `check`, `run`, `skip` or `fail`. If blank, `check`; with a `pool`, `fail`.
  on-skip:
    description: >-
      How a tick that skips ends: `repeat` (as the work last did), `cancel` (it cancels its own run, which needs
      `actions: write`) or `pass` (green).
    default: repeat

  job:
    description: The costly job's name, or several, one a line. `*` matches any text, and `!name` leaves jobs out. Required to decide or select.
  step:
    description: The step that spends the money, or several, one a line. A job that fails before it is tried again on the next tick.
  interval:
    description: How often the job should run, such as `7`, `36h`, `2w` or `daily`. Seven days if blank.
  interval-days:
    description: Another name for `interval`.
  branch:
    description: The branch whose runs count, or `*` for all. This run's branch if blank; to verify a tag, the default branch.
  tick:
    description: How often the workflow fires, as a duration or as its crons, one a line. The cron that fired if blank.
  gated-events:
    description: The events that are held back, or `all`. Every other event runs the job. `schedule` if blank.
  bypass-events:
    description: Events that always run the job, or `none`. If only this is given, every other event is gated.
  counted-events:
    description: Other events on which the job does the same work as on the cron, so that their runs count too; or `all`.
  force:
    description: "`true` runs the job whatever its history."
  peek:
    description: "`true` gives the answer and stores nothing."
  retry-interval:
    description: The interval that applies after a failure.
  max-retries:
    description: How many failures in a row get `retry-interval`. Three if blank.
  failure-interval:
    description: The interval that applies once the job has failed `failure-limit` times in a row, until it succeeds. If blank, a job that keeps dying before its work is tried daily; `0` tries it on every tick.
  failure-limit:
    description: How many failures in a row bring on `failure-interval`. Three if blank.
  idle-interval:
    description: The interval while nothing changes, as a duration (`30d`) or a ladder (`2h after 1d, 1d after 7d`).
  pool:
    description: A pool of the service's DUEGATE_POOLS that each run is charged to.
  cost:
    description: What a run of one scope costs beside its runner, in dollars. It stands until the run reports its own figure.
  baseline:
    description: How often the workflow ran before it had a gate, as a duration or its crons. Savings are measured against it.
  start-cron:
    description: A cron that the service keeps itself, starting this workflow only when the job is due. In UTC, or after `CRON_TZ=Europe/Berlin`.

  scope:
    description: To decide, a part of the work that has its own cadence. The job's name must hold `(scoped:` and the scope. To spend, whose cost it is.
  path:
    description: Another name for `scope`.
  changed-at:
    description: To decide, when the work's subject last changed.
  fingerprint:
    description: To decide, any text that changes when the work's subject does. The commit (a pull request's head) if this and `changed-at` are blank.

  candidates:
    description: To select, up to 1,000 scopes, one a line, or a JSON list of scopes or of `{scope, changed_at, fingerprint, force}`.
  candidates-file:
    description: A file that holds `candidates`. Needed above 128 KiB, the most that Linux lets an input carry.
  limit:
    description: To select, how many candidates may run. 256 if blank.

  workflows:
    description: To verify, workflow file names, one a line, or a JSON list of names or of `{file, job, step}`.
  events:
    description: To verify, the events whose runs count. `schedule` and `push` if blank.
  commits:
    description: To verify, the release commit and then its first-parent ancestors. This run's commit (a pull request's head) if blank.
  ancestors:
    description: In place of `commits`, how many ancestors of this run's commit to take from the checkout.
  max-age:
    description: To verify, how old a passing run may be.

  dollars:
    description: To spend, what this run cost beside its runner. If blank, nothing is sent and the gate's `cost` stands.
  key:
    description: To spend, a name for this part of the cost. A report replaces the one with its key, and other keys add up.

outputs:
  should_run:
    description: "`true` or `false`. Test it with `!= 'false'`, so that a broken gate does not skip the job."
  reason:
    description: One sentence for a person.
  code:
    description: The rule that decided, such as `due` or `not_due`.
  scope:
    description: The scope that was asked about, normalised.
  interval_days:
    description: The interval, in days.
  effective_interval_days:
    description: The interval that applies now (retry, idle or plain), in days.
  cadence_days:
    description: The interval in whole days, at least 1.
  days_since:
    description: Days since the last real run.
  last_run_at:
    description: When the last real run started.
  last_run_id:
    description: The id of the last real run.
  last_success_sha:
    description: The commit of the last successful run, as a base for incremental work.
  last_success_run_id:
    description: The id of the last successful run, to fetch its artifacts by.
  last_result:
    description: How the work last ended, `success` or `failure`. Blank if it has never ended.
  last_result_run_id:
    description: The id of the run that gave `last_result`.
  details_url:
    description: The page of the job, or of a select's workflow, in the console. Empty if the service has none.
  pool_place:
    description: The job's place in its pool's line, from 1, if it waits there.
  pool_needs_dollars:
    description: What a job that waits would reserve of its budget.
  next_due_at:
    description: When the job is next due.
  source:
    description: "`cache`, `github` or `none`."
  degraded:
    description: "`true` if the service, its store or GitHub failed."
  warnings:
    description: A JSON list of warnings.
  selected:
    description: A JSON list of the selected scopes, for a matrix. `[]` when there are none, and in the other modes.
  decisions:
    description: A JSON list with one decision for each candidate. Read a long one from `answer_file`.
  verdict:
    description: "`pass`, `refuse` or `not_measured`."
  workflows:
    description: A JSON list with the verdict on each workflow.
  answer_file:
    description: The path of a file that holds the whole answer as JSON.

runs:
  using: node24
  main: action/main.cjs
  post: action/post.cjs
  # A job that has failed is red already, and cancelling its run would hide that.
  post-if: success()
