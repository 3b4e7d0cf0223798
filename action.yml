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
    description: "A GitHub token with `actions: read`, for answering without the service. It is never sent to the service."
    default: ${{ github.token }}
  on-error:
    description: What to do when the service gives no answer. One of `check`, `run`, `skip` or `fail`.
    default: check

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
    value: ${{ steps.answer.outputs.should_run }}
  reason:
    description: One sentence for a person.
    value: ${{ steps.answer.outputs.reason }}
  code:
    description: The rule that decided, such as `due` or `not_due`.
    value: ${{ steps.answer.outputs.code }}
  scope:
    description: The scope that was asked about, normalised.
    value: ${{ steps.answer.outputs.scope }}
  interval_days:
    description: The interval, in days.
    value: ${{ steps.answer.outputs.interval_days }}
  effective_interval_days:
    description: The interval that applies now (retry, idle or plain), in days.
    value: ${{ steps.answer.outputs.effective_interval_days }}
  cadence_days:
    description: The interval in whole days, at least 1.
    value: ${{ steps.answer.outputs.cadence_days }}
  days_since:
    description: Days since the last real run.
    value: ${{ steps.answer.outputs.days_since }}
  last_run_at:
    description: When the last real run started.
    value: ${{ steps.answer.outputs.last_run_at }}
  last_run_id:
    description: The id of the last real run.
    value: ${{ steps.answer.outputs.last_run_id }}
  last_success_sha:
    description: The commit of the last successful run, as a base for incremental work.
    value: ${{ steps.answer.outputs.last_success_sha }}
  last_success_run_id:
    description: The id of the last successful run, to fetch its artifacts by.
    value: ${{ steps.answer.outputs.last_success_run_id }}
  last_result:
    description: How the work last ended, `success` or `failure`. Blank if it has never ended.
    value: ${{ steps.answer.outputs.last_result }}
  last_result_run_id:
    description: The id of the run that gave `last_result`.
    value: ${{ steps.answer.outputs.last_result_run_id }}
  next_due_at:
    description: When the job is next due.
    value: ${{ steps.answer.outputs.next_due_at }}
  source:
    description: "`cache`, `github` or `none`."
    value: ${{ steps.answer.outputs.source }}
  degraded:
    description: "`true` if the service, its store or GitHub failed."
    value: ${{ steps.answer.outputs.degraded }}
  warnings:
    description: A JSON list of warnings.
    value: ${{ steps.answer.outputs.warnings || '[]' }}
  selected:
    description: A JSON list of the selected scopes, for a matrix. `[]` when there are none, and in the other modes.
    value: ${{ steps.answer.outputs.selected || '[]' }}
  decisions:
    description: A JSON list with one decision for each candidate. Read a long one from `answer_file`.
    value: ${{ steps.answer.outputs.decisions || '[]' }}
  verdict:
    description: "`pass`, `refuse` or `not_measured`."
    value: ${{ steps.answer.outputs.verdict }}
  workflows:
    description: A JSON list with the verdict on each workflow.
    value: ${{ steps.answer.outputs.workflows || '[]' }}
  answer_file:
    description: The path of a file that holds the whole answer as JSON.
    value: ${{ steps.answer.outputs.answer_file }}

runs:
  using: composite
  steps:
    - id: ask
      name: Ask the service
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/ask.sh"
      env:
        DUEGATE_INPUT_MODE: ${{ inputs.mode }}
        DUEGATE_INPUT_URL: ${{ inputs.url }}
        DUEGATE_INPUT_AUDIENCE: ${{ inputs.audience }}
        DUEGATE_INPUT_ON_ERROR: ${{ inputs.on-error }}
        DUEGATE_INPUT_JOB: ${{ inputs.job }}
        DUEGATE_INPUT_STEP: ${{ inputs.step }}
        DUEGATE_INPUT_INTERVAL: ${{ inputs.interval }}
        DUEGATE_INPUT_INTERVAL_DAYS: ${{ inputs.interval-days }}
        DUEGATE_INPUT_BRANCH: ${{ inputs.branch }}
        DUEGATE_INPUT_TICK: ${{ inputs.tick }}
        DUEGATE_INPUT_GATED_EVENTS: ${{ inputs.gated-events }}
        DUEGATE_INPUT_BYPASS_EVENTS: ${{ inputs.bypass-events }}
        DUEGATE_INPUT_COUNTED_EVENTS: ${{ inputs.counted-events }}
        DUEGATE_INPUT_FORCE: ${{ inputs.force }}
        DUEGATE_INPUT_PEEK: ${{ inputs.peek }}
        DUEGATE_INPUT_RETRY_INTERVAL: ${{ inputs.retry-interval }}
        DUEGATE_INPUT_MAX_RETRIES: ${{ inputs.max-retries }}
        DUEGATE_INPUT_FAILURE_INTERVAL: ${{ inputs.failure-interval }}
        DUEGATE_INPUT_FAILURE_LIMIT: ${{ inputs.failure-limit }}
        DUEGATE_INPUT_IDLE_INTERVAL: ${{ inputs.idle-interval }}
        DUEGATE_INPUT_POOL: ${{ inputs.pool }}
        DUEGATE_INPUT_COST: ${{ inputs.cost }}
        DUEGATE_INPUT_START_CRON: ${{ inputs.start-cron }}
        DUEGATE_INPUT_SCOPE: ${{ inputs.scope }}
        DUEGATE_INPUT_PATH: ${{ inputs.path }}
        DUEGATE_INPUT_CHANGED_AT: ${{ inputs.changed-at }}
        DUEGATE_INPUT_FINGERPRINT: ${{ inputs.fingerprint }}
        DUEGATE_INPUT_CANDIDATES: ${{ inputs.candidates }}
        DUEGATE_INPUT_CANDIDATES_FILE: ${{ inputs.candidates-file }}
        DUEGATE_INPUT_LIMIT: ${{ inputs.limit }}
        DUEGATE_INPUT_WORKFLOWS: ${{ inputs.workflows }}
        DUEGATE_INPUT_EVENTS: ${{ inputs.events }}
        DUEGATE_INPUT_COMMITS: ${{ inputs.commits }}
        DUEGATE_INPUT_ANCESTORS: ${{ inputs.ancestors }}
        DUEGATE_INPUT_MAX_AGE: ${{ inputs.max-age }}
        DUEGATE_INPUT_DOLLARS: ${{ inputs.dollars }}
        DUEGATE_INPUT_KEY: ${{ inputs.key }}
        DUEGATE_CRON: ${{ github.event.schedule }}
        DUEGATE_PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}

    # The next five steps provide a duegate program when the service has not answered. None may fail the action.
    # The runner resolves every `uses` at set-up, whatever its `if`, so a tag would fail each job where commits are required.
    - id: locate
      name: Look for a duegate program
      if: steps.ask.outputs.needs-program == 'true'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/program.sh" locate

    - id: restore
      name: Restore duegate
      if: steps.locate.outputs.cache-key != ''
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ steps.locate.outputs.program }}

    - name: Install Go
      if: steps.locate.outputs.missing-go != '' && steps.restore.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
      with:
        go-version: ${{ steps.locate.outputs.missing-go }}
        cache: false

    - id: build
      name: Build duegate
      if: steps.locate.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      continue-on-error: true
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/program.sh" build
      env:
        DUEGATE_PROGRAM: ${{ steps.locate.outputs.program }}

    # Saved now, because a cache saved at the end of the job is lost whenever the job fails.
    - name: Cache duegate
      if: steps.build.outputs.built == 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.locate.outputs.cache-key }}
        path: ${{ steps.locate.outputs.program }}

    - id: answer
      name: Answer
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/answer.sh"
      env:
        DUEGATE_WORK: ${{ steps.ask.outputs.work }}
        DUEGATE_PROGRAM: ${{ steps.locate.outputs.program }}
        DUEGATE_TOKEN: ${{ inputs.token }}
