openapi: 3.0.3
info:
  title: duegate
  version: "1"
  description: >-
    Tells a GitHub Actions workflow whether its costly job is due. api.md explains the fields. In a request, null or a blank
    string means "not given", and every value may be sent as text. Later releases may add keys to an answer, and values to an enum.
  license: {name: MIT}
security: [{oidc: []}]
paths:
  /v1/decide:
    post:
      operationId: decide
      summary: Is this job due?
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/DecideRequest"}}}}
      responses:
        "200": {description: The decision., content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "413": {$ref: "#/components/responses/Error"}
        5XX: {$ref: "#/components/responses/Error"}
  /v1/select:
    post:
      operationId: select
      summary: Which of these scopes should run?
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/SelectRequest"}}}}
      responses:
        "200": {description: The selection., content: {application/json: {schema: {$ref: "#/components/schemas/Selection"}}}}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "413": {$ref: "#/components/responses/Error"}
        5XX: {$ref: "#/components/responses/Error"}
  /v1/verify:
    post:
      operationId: verify
      summary: Are the workflows that guard this commit green?
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/VerifyRequest"}}}}
      responses:
        "200": {description: The verdict., content: {application/json: {schema: {$ref: "#/components/schemas/Verification"}}}}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "413": {$ref: "#/components/responses/Error"}
        5XX: {$ref: "#/components/responses/Error"}
  /v1/spend:
    post:
      operationId: spend
      summary: Report an outside cost of the caller's own attempt. The same scope and key replaces an earlier report.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [dollars]
              properties:
                dollars: {$ref: "#/components/schemas/Dollars"}
                scope: {$ref: "#/components/schemas/Scalar"}
                key: {$ref: "#/components/schemas/Scalar"}
      responses:
        "200":
          description: The report as it was read, and the attempt's outside cost so far.
          content:
            application/json:
              schema:
                type: object
                required: [dollars, scope, key, outside_dollars, warnings]
                properties:
                  dollars: {type: number}
                  scope: {type: string}
                  key: {type: string}
                  outside_dollars: {type: number}
                  warnings: {$ref: "#/components/schemas/Warnings"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        "409": {$ref: "#/components/responses/Error"}
        "413": {$ref: "#/components/responses/Error"}
        5XX: {$ref: "#/components/responses/Error"}
  /v1/status:
    get:
      operationId: status
      summary: The clocks of the caller's repository.
      parameters:
        - {name: limit, in: query, description: The most clocks in a page. By default all., schema: {type: integer, minimum: 1}}
        - {name: after, in: query, description: The `next` of the page before., schema: {type: string}}
        - {name: answers, in: query, description: Adds each clock's `answers`., schema: {type: boolean}}
      responses:
        "200":
          description: The clocks.
          content:
            application/json:
              schema:
                type: object
                required: [clocks, unreadable, next]
                properties:
                  clocks: {type: array, items: {$ref: "#/components/schemas/Clock"}}
                  unreadable:
                    type: array
                    items: {type: object, required: [record, error], properties: {record: {type: string}, error: {type: string}}}
                  next: {$ref: "#/components/schemas/Text"}
        "400": {$ref: "#/components/responses/Error"}
        "401": {$ref: "#/components/responses/Error"}
        "403": {$ref: "#/components/responses/Error"}
        5XX: {$ref: "#/components/responses/Error"}
  /v1/webhook:
    post:
      operationId: webhook
      summary: GitHub's deliveries. Only a completed workflow_run is acted on.
      security: [{signature: []}]
      parameters: [{name: X-GitHub-Event, in: header, schema: {type: string}}]
      requestBody: {content: {application/json: {}, application/x-www-form-urlencoded: {}}}
      responses:
        "200":
          description: The delivery was stored, or was of no interest.
          content:
            application/json:
              schema:
                type: object
                required: [result]
                properties: {result: {type: string, enum: [recorded, ignored]}, reason: {type: string}}
        "401": {$ref: "#/components/responses/Error"}
        "413": {$ref: "#/components/responses/Error"}
        5XX: {$ref: "#/components/responses/Error"}
  /healthz:
    get:
      operationId: healthz
      summary: Is the service running, with its secret filled?
      security: []
      responses:
        "200":
          description: It is.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok]}}}
        5XX: {$ref: "#/components/responses/Error"}
  /readyz:
    get:
      operationId: readyz
      summary: Can the service write to its store? It tries at most once in ten seconds, and is 503 while it cannot.
      security: []
      responses:
        "200":
          description: It can.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok]}}}
        5XX: {$ref: "#/components/responses/Error"}
  /console/v1/app:
    get:
      summary: What a command line needs for the device flow.
      security: []
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, required: [client_id, github_api_url], properties: {client_id: {type: string}, github_api_url: {type: string}}}}}}
        default: {$ref: "#/components/responses/Error"}
  /console/v1/user:
    get:
      summary: Whose token this is.
      security: [{user: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Revoke the token at GitHub.
      security: [{user: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
  /console/v1/snapshot:
    post:
      summary: What a selector picks, of all that the person may see. It changes nothing.
      security: [{user: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Selector"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Snapshot"}}}}
        default: {$ref: "#/components/responses/Error"}
  /console/v1/controls:
    post:
      summary: Make a control. A refusal is 403, 404 or 409. One that failed halfway has its outcome beside the error.
      security: [{user: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Control"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {type: object, required: [outcome], properties: {outcome: {$ref: "#/components/schemas/Outcome"}}}}}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    oidc: {type: http, scheme: bearer, bearerFormat: JWT, description: The run's GitHub Actions OIDC token.}
    user: {type: http, scheme: bearer, description: A person's user token of duegate's App.}
    signature: {type: apiKey, in: header, name: X-Hub-Signature-256}
  responses:
    Error:
      description: A refusal. Nothing has changed, unless a control's outcome comes with it.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              outcome: {$ref: "#/components/schemas/Outcome"}
              error:
                type: object
                required: [code, message]
                properties:
                  code:
                    type: string
                    enum: [bad_request, bad_token, bad_signature, owner_not_allowed, not_found, method_not_allowed, no_grant, too_large,
                      keys_unreachable, not_configured, not_ready, github_unavailable, store_unavailable, not_recorded, busy, reply_too_large, internal,
                      forbidden, cuts_short, github_unreachable]
                  message: {type: string}
  schemas:
    Text: {type: string, nullable: true}
    Name: {type: string, nullable: true, maxLength: 200}
    Patterns:
      description: One pattern of up to 200 characters, or up to 50 of them, as a list or one a line.
      nullable: true
      oneOf: [{type: array, maxItems: 50, items: {type: string}}, {type: string}]
    Tick:
      description: A duration, or the workflow's crons, as a list or one a line.
      nullable: true
      oneOf: [{type: array, items: {type: string}}, {type: string, maxLength: 2000}, {type: number}]
    Scalar: {nullable: true, oneOf: [{type: string}, {type: number}]}
    Dollars:
      description: From 0 to 100,000, as a number or as text such as $2.50.
      nullable: true
      oneOf: [{type: string}, {type: number, minimum: 0, maximum: 100000}]
    Flag: {nullable: true, oneOf: [{type: boolean}, {type: string}]}
    Words:
      description: A list, or text with its items between commas or on lines.
      nullable: true
      oneOf: [{type: array, items: {type: string}}, {type: string}]
    Ladder:
      description: One duration, or rungs such as "2h after 1d, 1d after 7d".
      nullable: true
      oneOf: [{type: array, items: {type: string}}, {type: string}, {type: number}]
    Time: {type: string, format: date-time, nullable: true}
    Warnings: {type: array, items: {type: string}}
    Code:
      type: string
      enum: [bypassed, not_due, idle, backing_off, paused, in_flight, unproven, pool_spent, contended, throttle_disabled,
        history_unreadable, history_incomplete, requested, first_run, due, deferred]
    Health: {type: string, enum: [paused, retired, silent, miswired, failing, declined, overdue, ok]}
    Verdict: {type: string, enum: [pass, refuse, not_measured]}
    DecideRequest:
      type: object
      additionalProperties: false
      properties:
        scope: {$ref: "#/components/schemas/Scalar"}
        path: {$ref: "#/components/schemas/Scalar"}
        changed_at: {$ref: "#/components/schemas/Scalar"}
        fingerprint: {$ref: "#/components/schemas/Scalar"}
        interval: {$ref: "#/components/schemas/Scalar"}
        interval_days: {$ref: "#/components/schemas/Scalar"}
        job: {$ref: "#/components/schemas/Patterns"}
        step: {$ref: "#/components/schemas/Patterns"}
        branch: {$ref: "#/components/schemas/Text"}
        tick: {$ref: "#/components/schemas/Tick"}
        bypass_events: {$ref: "#/components/schemas/Words"}
        gated_events: {$ref: "#/components/schemas/Words"}
        counted_events: {$ref: "#/components/schemas/Words"}
        force: {$ref: "#/components/schemas/Flag"}
        peek: {$ref: "#/components/schemas/Flag"}
        retry_interval: {$ref: "#/components/schemas/Scalar"}
        max_retries: {$ref: "#/components/schemas/Scalar"}
        failure_interval: {$ref: "#/components/schemas/Scalar"}
        failure_limit: {$ref: "#/components/schemas/Scalar"}
        idle_interval: {$ref: "#/components/schemas/Ladder"}
        pool: {$ref: "#/components/schemas/Name"}
        cost: {$ref: "#/components/schemas/Dollars"}
        baseline: {$ref: "#/components/schemas/Tick"}
        start_cron: {$ref: "#/components/schemas/StartCron"}
    StartCron:
      type: string
      nullable: true
      maxLength: 200
      description: A cron of five fields for duegate to keep, in UTC or after `CRON_TZ=ZONE`. Its times are at least five minutes apart.
      example: CRON_TZ=Europe/Berlin 17 3 * * *
    SelectRequest:
      type: object
      additionalProperties: false
      properties:
        candidates:
          nullable: true
          oneOf:
            - type: string
            - type: array
              maxItems: 1000
              items:
                oneOf:
                  - type: string
                  - type: number
                  - type: object
                    additionalProperties: false
                    properties:
                      scope: {$ref: "#/components/schemas/Scalar"}
                      path: {$ref: "#/components/schemas/Scalar"}
                      changed_at: {$ref: "#/components/schemas/Scalar"}
                      fingerprint: {$ref: "#/components/schemas/Scalar"}
                      force: {$ref: "#/components/schemas/Flag"}
        limit: {$ref: "#/components/schemas/Scalar"}
        interval: {$ref: "#/components/schemas/Scalar"}
        interval_days: {$ref: "#/components/schemas/Scalar"}
        job: {$ref: "#/components/schemas/Patterns"}
        step: {$ref: "#/components/schemas/Patterns"}
        branch: {$ref: "#/components/schemas/Text"}
        tick: {$ref: "#/components/schemas/Tick"}
        bypass_events: {$ref: "#/components/schemas/Words"}
        gated_events: {$ref: "#/components/schemas/Words"}
        counted_events: {$ref: "#/components/schemas/Words"}
        force: {$ref: "#/components/schemas/Flag"}
        peek: {$ref: "#/components/schemas/Flag"}
        retry_interval: {$ref: "#/components/schemas/Scalar"}
        max_retries: {$ref: "#/components/schemas/Scalar"}
        failure_interval: {$ref: "#/components/schemas/Scalar"}
        failure_limit: {$ref: "#/components/schemas/Scalar"}
        idle_interval: {$ref: "#/components/schemas/Ladder"}
        pool: {$ref: "#/components/schemas/Name"}
        cost: {$ref: "#/components/schemas/Dollars"}
        baseline: {$ref: "#/components/schemas/Tick"}
        start_cron: {$ref: "#/components/schemas/StartCron"}
    VerifyRequest:
      type: object
      additionalProperties: false
      required: [workflows]
      properties:
        workflows:
          oneOf:
            - type: string
            - type: array
              minItems: 1
              maxItems: 20
              items:
                oneOf:
                  - type: string
                  - type: object
                    additionalProperties: false
                    required: [file]
                    properties:
                      file: {type: string}
                      job: {$ref: "#/components/schemas/Patterns"}
                      step: {$ref: "#/components/schemas/Patterns"}
        branch: {$ref: "#/components/schemas/Text"}
        events: {$ref: "#/components/schemas/Words"}
        commits: {$ref: "#/components/schemas/Words"}
        max_age: {$ref: "#/components/schemas/Scalar"}
    PoolPlace: {type: integer, minimum: 1, nullable: true, description: "The job's place in its pool's line when it was last refused."}
    PoolNeeds: {type: number, nullable: true, description: "What a job that waits would reserve of a budget."}
    Decision:
      type: object
      required: [should_run, reason, interval_days, days_since, last_run_at, code, scope, next_due_at, last_run_id,
        last_success_sha, last_success_run_id, last_result, last_result_run_id, pool_place, pool_needs_dollars, effective_interval_days,
        cadence_days, source, degraded, warnings]
      properties:
        should_run: {type: boolean}
        reason: {type: string, minLength: 1}
        interval_days: {type: number, minimum: 0, maximum: 3650}
        days_since: {type: number, minimum: 0, nullable: true}
        last_run_at: {$ref: "#/components/schemas/Time"}
        code: {$ref: "#/components/schemas/Code"}
        scope: {type: string}
        next_due_at: {$ref: "#/components/schemas/Time"}
        last_run_id: {type: integer, format: int64, nullable: true}
        last_success_sha: {$ref: "#/components/schemas/Text"}
        last_success_run_id: {type: integer, format: int64, nullable: true}
        last_result: {type: string, enum: [success, failure, null], nullable: true}
        last_result_run_id: {type: integer, format: int64, nullable: true}
        pool_place: {$ref: "#/components/schemas/PoolPlace"}
        pool_needs_dollars: {$ref: "#/components/schemas/PoolNeeds"}
        effective_interval_days: {type: number, minimum: 0}
        cadence_days: {type: integer, minimum: 1}
        source: {type: string, enum: [cache, github, none]}
        degraded: {type: boolean}
        warnings: {$ref: "#/components/schemas/Warnings"}
        details_url: {type: string, description: The job's page in the console. It is absent while the console is off.}
    Selection:
      type: object
      required: [should_run, selected, decisions, degraded, warnings]
      properties:
        should_run: {type: boolean}
        selected: {type: array, items: {type: string}}
        decisions: {type: array, items: {$ref: "#/components/schemas/Decision"}}
        degraded: {type: boolean}
        warnings: {$ref: "#/components/schemas/Warnings"}
        details_url: {type: string, description: The workflow's page in the console.}
    User:
      type: object
      additionalProperties: false
      required: [login, id, operator, reads, writes]
      properties:
        login: {type: string}
        id: {type: integer, format: int64}
        operator: {type: boolean}
        reads: {type: integer, description: "How many repositories they see. It is 0 for an operator, who sees all."}
        writes: {type: integer, description: How many of those they can write to.}
    Selector:
      type: object
      description: An empty one picks every clock.
      additionalProperties: false
      properties:
        repository: {type: string, description: A name or a pattern with *.}
        repository_id: {type: integer, format: int64}
        workflow: {type: string}
        workflow_pattern: {type: string}
        job: {type: string}
        step: {type: string}
        branch: {type: string}
        scope: {type: string}
        whole_lists: {type: boolean, description: A job or step must be spelt as the gate's whole list.}
        clock: {type: string, description: The digest in a details_url.}
        pool: {type: string}
        search: {type: string}
        healths: {type: array, items: {type: string}}
        spend: {type: object, properties: {month: {type: string}, baseline: {$ref: "#/components/schemas/Nanoseconds"}, by_pool: {type: boolean}}}
        log: {type: object, required: [limit], properties: {limit: {type: integer, minimum: 1}, before: {type: string, description: An entry's id.}}}
        no_clocks: {type: boolean}
        brief: {type: boolean, description: Only each clock's newest answer.}
    Nanoseconds: {type: integer, format: int64, minimum: 0}
    Snapshot:
      type: object
      description: An empty list is left out.
      additionalProperties: false
      required: [at, selector, known]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        selector: {$ref: "#/components/schemas/Selector"}
        known: {type: boolean, description: Whether the selector's repositories have any clock.}
        clocks: {type: array, description: In no order., items: {$ref: "#/components/schemas/FleetClock"}}
        left_out: {type: integer, description: "How many clocks need attention, but have none of the selector's healths."}
        dormant:
          type: array
          description: The workflows whose clocks have all expired, and whose override waits for their return.
          items: {type: object, required: [repository_id, repository, workflow]}
        pools: {type: array, items: {type: object, required: [name, ends, used]}}
        refused: {type: object, additionalProperties: {type: integer}, description: "By pool, how many of the person's clocks wait for it."}
        pauses: {type: array, items: {$ref: "#/components/schemas/Pause"}}
        faults: {$ref: "#/components/schemas/Faults"}
        spend: {type: object, description: As `duegate report --json` gives it., required: [month, workflows, totals, months, prices_date]}
        log: {type: array, description: Newest first., items: {$ref: "#/components/schemas/LogEntry"}}
        more_log: {type: boolean, description: Whether there are older entries.}
    FleetClock:
      type: object
      description: The fields of a Clock, with its repository. Its `detail` is for duegate's own views, and may change.
      required: [repository, workflow, job, branch, scope, health, underlying_health, hint, last_asked_at, last_run_at, next_due_at, last_code]
      properties:
        repository: {type: string}
        health: {$ref: "#/components/schemas/Health"}
        underlying_health: {$ref: "#/components/schemas/Health"}
        last_code: {$ref: "#/components/schemas/Code"}
    Pause:
      type: object
      additionalProperties: false
      required: [repository, reason, until]
      properties:
        repository: {type: string, description: "A name, a pattern, or * for the whole fleet. It is empty for a pool's pause."}
        repository_id: {type: integer, format: int64}
        workflow: {type: string}
        pool: {type: string}
        reason: {type: string}
        since: {$ref: "#/components/schemas/Time"}
        until: {$ref: "#/components/schemas/Time"}
        by: {type: string}
        by_writer: {type: boolean, description: "Without it, only an operator may lift or replace the pause."}
    Faults:
      type: array
      description: The records that could not be opened.
      items:
        type: object
        additionalProperties: false
        required: [record, error]
        properties:
          record: {type: string}
          error: {type: string}
          repository: {type: string}
          key: {type: object, description: What a control's `records` takes.}
          damaged: {type: boolean, description: It is absent if a newer release could open the record.}
    LogEntry:
      type: object
      additionalProperties: false
      required: [id, control, at, actor, action, repository, workflow, reason, replaced]
      properties:
        id: {type: string}
        control: {type: string, description: The same in all the entries of one control.}
        at: {$ref: "#/components/schemas/Time"}
        actor: {type: string, description: "A login, or USER@HOST for a command on the store."}
        actor_id: {type: integer, format: int64}
        action: {$ref: "#/components/schemas/Action"}
        repository: {type: string}
        repository_id: {type: integer, format: int64}
        workflow: {type: string}
        pool: {type: string}
        record: {type: string, description: The damaged one that was removed.}
        clocks: {type: array, maxItems: 20, items: {type: object}, description: The first of those that were made due or forgotten.}
        clock_count: {type: integer}
        reason: {type: string}
        until: {$ref: "#/components/schemas/Time"}
        interval_days: {type: number}
        replaced: {type: object, nullable: true, required: [actor, reason], description: The pause or override that this ended.}
    Action: {type: string, enum: [pause, resume, due, override, clear_override, forget, forget_damaged]}
    Control:
      type: object
      required: [action]
      additionalProperties: false
      properties:
        action: {$ref: "#/components/schemas/Action"}
        selector: {$ref: "#/components/schemas/Selector"}
        reason: {type: string, maxLength: 200}
        for: {$ref: "#/components/schemas/Nanoseconds"}
        interval: {$ref: "#/components/schemas/Nanoseconds"}
        cut_short: {type: boolean, description: A pause may replace a longer one.}
        clocks: {type: array, items: {type: object}, description: Forget only these.}
        records: {type: array, items: {type: object}, description: The keys of the damaged records to remove.}
    Outcome:
      type: object
      additionalProperties: false
      required: [at, known, matched, changed]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        known: {type: boolean, description: Whether the selector's repositories have any clock.}
        matched: {type: integer, description: How many clocks the selector picked.}
        changed: {type: integer, description: "How many clocks, pauses or records changed."}
        dormant: {type: integer, description: How many workflows with no clock changed.}
        clocks: {type: array, description: "Those that it touched, unless that is the whole fleet.", items: {$ref: "#/components/schemas/FleetClock"}}
        faults: {$ref: "#/components/schemas/Faults"}
        override: {type: object, description: The one that was set.}
        pause: {allOf: [{$ref: "#/components/schemas/Pause"}], description: "The one that was set, or the place that was resumed."}
        replaced: {allOf: [{$ref: "#/components/schemas/Pause"}], description: The one that this ended.}
        wider: {allOf: [{$ref: "#/components/schemas/Pause"}], description: Another that holds the place for longer.}
        within: {type: array, description: Those that still hold a part of the place., items: {$ref: "#/components/schemas/Pause"}}
        unlocated: {type: string, description: Why the clocks that a pause covers could not be read. It holds all the same.}
    Verification:
      type: object
      required: [verdict, reason, workflows]
      properties:
        verdict: {$ref: "#/components/schemas/Verdict"}
        reason: {type: string, minLength: 1}
        workflows:
          type: array
          items:
            type: object
            required: [file, verdict, run_id, distance, conclusion]
            properties:
              file: {type: string}
              verdict: {$ref: "#/components/schemas/Verdict"}
              run_id: {type: integer, format: int64, nullable: true}
              distance: {type: integer, minimum: 0, nullable: true}
              conclusion: {$ref: "#/components/schemas/Text"}
    Clock:
      type: object
      required: [workflow, job, step, branch, scope, health, underlying_health, hint, interval_days, last_asked_at, last_run_at,
        last_success_at, last_failed_at, last_failure, failures, last_code, effective_interval_days, next_due_at, next_start_at,
        pool_place, pool_needs_dollars]
      properties:
        workflow: {type: string}
        job: {type: string}
        step: {$ref: "#/components/schemas/Text"}
        branch: {type: string}
        scope: {type: string}
        health: {$ref: "#/components/schemas/Health"}
        underlying_health: {$ref: "#/components/schemas/Health"}
        hint: {$ref: "#/components/schemas/Text"}
        interval_days: {type: number}
        last_asked_at: {$ref: "#/components/schemas/Time"}
        last_run_at: {$ref: "#/components/schemas/Time"}
        last_success_at: {$ref: "#/components/schemas/Time"}
        last_failed_at: {$ref: "#/components/schemas/Time"}
        last_failure: {$ref: "#/components/schemas/Text"}
        failures: {type: integer, minimum: 0, maximum: 20}
        last_code: {$ref: "#/components/schemas/Code"}
        effective_interval_days: {type: number}
        next_due_at: {$ref: "#/components/schemas/Time"}
        next_start_at: {$ref: "#/components/schemas/Time"}
        pool_place: {$ref: "#/components/schemas/PoolPlace"}
        pool_needs_dollars: {$ref: "#/components/schemas/PoolNeeds"}
        answers: {type: array, description: Newest first. Only with `?answers=true`., items: {$ref: "#/components/schemas/Stretch"}}
    Stretch:
      type: object
      description: A row of answers with one code, with the reason and the run of its newest.
      required: [code, should_run, reason, first_at, last_at, count, run_id]
      properties:
        code: {$ref: "#/components/schemas/Code"}
        should_run: {type: boolean}
        reason: {type: string}
        first_at: {type: string, format: date-time}
        last_at: {type: string, format: date-time}
        count: {type: integer, minimum: 1}
        run_id: {type: integer, format: int64}
