# Alert rules for `duegate serve`, one for each of the Terraform module's alarms that applies to it.
# They expect a scrape job named duegate, whose target is DUEGATE_METRICS_LISTEN.
groups:
  - name: duegate
    rules:
      - alert: DuegateDown
        expr: up{job="duegate"} == 0 or absent(up{job="duegate"})
        for: 5m
        annotations: {summary: "duegate does not answer. Read its log."}
      - alert: DuegateNotReady
        expr: duegate_ready == 0
        for: 5m
        annotations: {summary: "The store cannot be written, so grants, starts and notices have stopped. Check the disk."}
      # One fault is enough: a fleet on daily ticks may not ask twice in an hour.
      - alert: DuegateServerErrors
        expr: increase(duegate_server_errors_total[1h]) > 0 or duegate_unreadable_records > 0
        annotations: {summary: "duegate answered 5xx, or cannot open a record. Run `duegate doctor`, and read the log."}
      - alert: DuegateDegradedAnswers
        expr: increase(duegate_degraded_answers_total[1h]) > 0
        annotations: {summary: "Gates were answered without GitHub or the store, so jobs may run early. Run `duegate doctor`."}
      # Add failing to match alarm_on_failing.
      - alert: DuegateClocks
        expr: duegate_clocks{health=~"silent|miswired|declined|overdue"} > 0
        annotations: {summary: "A clock is {{ $labels.health }}. `duegate status` names it and says what to do."}
      - alert: DuegateNoticesUnsent
        expr: duegate_notices_unsent > 0
        annotations: {summary: "A notice could not be sent. `duegate sweep` names the destination and the cause."}
      # The time is 0 from a restart until the first sweep ends, which `for` outlasts.
      - alert: DuegateSweepStopped
        expr: time() - duegate_sweep_last_finished_timestamp_seconds > 160 * 60
        for: 20m
        annotations: {summary: "No sweep has finished for three hours, so the alerts on clocks are blind. Read the log."}
      - alert: DuegateTimerStopped
        expr: time() - duegate_timer_last_finished_timestamp_seconds > 10 * 60
        for: 5m
        annotations: {summary: "The timer has not finished for 15 minutes, so no workflow is being started. Read the log."}
      - alert: DuegateStartFaults
        expr: count_over_time((increase(duegate_start_faults_total[5m]) > 0)[1h:5m]) >= 2
        annotations: {summary: "Starts keep failing at GitHub or in the store, so jobs may run late. Read the log."}
