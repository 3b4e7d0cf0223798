# The service's switch for starts, and its timer.

mock_provider "aws" {
  source = "./tests/mocks"
}

run "off_unless_asked_for" {
  command = plan
  module { source = "./modules/service" }
  variables { owner_ids = ["42"] }

  assert {
    condition     = length(aws_cloudwatch_event_rule.timer) + length(aws_lambda_permission.timer) + length(aws_cloudwatch_metric_alarm.timer_stopped) + length(aws_cloudwatch_metric_alarm.start_faults) == 0
    error_message = "With starts off there must be no timer, and no alarm for it."
  }

  assert {
    condition     = !anytrue([for function in aws_lambda_function.function : can(function.environment[0].variables.DUEGATE_STARTS)])
    error_message = "No function may be told to start workflows."
  }
}

run "on_with_no_alarms" {
  command = plan
  module { source = "./modules/service" }
  variables {
    owner_ids     = ["42"]
    starts        = true
    create_alarms = false
  }

  assert {
    condition     = length(aws_cloudwatch_event_rule.timer) == 1 && length(aws_cloudwatch_metric_alarm.timer_stopped) == 0
    error_message = "create_alarms must govern the timer's alarm, and not the timer."
  }
}

run "on" {
  module { source = "./modules/service" }
  variables {
    owner_ids       = ["42"]
    starts          = true
    alarm_topic_arn = "arn:aws:sns:eu-west-1:123456789012:alerts"
  }

  override_resource {
    target = aws_cloudwatch_event_rule.timer
    values = { arn = "arn:aws:events:eu-west-1:123456789012:rule/duegate-timer" }
  }

  assert {
    condition     = alltrue([for function in aws_lambda_function.function : function.environment[0].variables.DUEGATE_STARTS == "true"])
    error_message = "decide keeps the cron and record starts it, so both must be told."
  }

  assert {
    condition     = aws_cloudwatch_event_rule.timer[0].schedule_expression == "cron(* * * * ? *)" && aws_cloudwatch_event_target.timer[0].rule == "duegate-timer"
    error_message = "The timer must fire each minute."
  }

  assert {
    condition     = aws_lambda_permission.timer[0].function_name == "duegate-record" && endswith(aws_lambda_permission.timer[0].source_arn, "rule/duegate-timer")
    error_message = "The timer's rule must be let to invoke record."
  }

  assert {
    condition = flatten([
      for query in aws_cloudwatch_metric_alarm.timer_stopped[0].metric_query :
      [for metric in query.metric : "${metric.namespace} ${metric.metric_name} ${one(values(metric.dimensions))}"]
    ]) == ["duegate TimerRuns duegate-record"]
    error_message = "timer-stopped must count record's minutes."
  }

  assert {
    condition     = aws_cloudwatch_metric_alarm.timer_stopped[0].treat_missing_data == "breaching" && one(aws_cloudwatch_metric_alarm.timer_stopped[0].alarm_actions) == var.alarm_topic_arn
    error_message = "A timer that has stopped publishes nothing, so silence must tell the topic."
  }

  assert {
    condition     = aws_cloudwatch_metric_alarm.start_faults[0].metric_name == "StartFaults" && strcontains(aws_cloudwatch_dashboard.service[0].dashboard_body, "StartFaults")
    error_message = "Starts that fail must raise an alarm, and show on the dashboard."
  }
}
