# The hourly sweep, and the alarms on the counts that it publishes.

locals {
  health_alarms = merge(
    {
      silent   = { metric = "ClocksSilent", description = "A gate has stopped asking, so its job is not running." }
      miswired = { metric = "ClocksMiswired", description = "A job is granted runs, but none is seen to do the work." }
      declined = { metric = "ClocksDeclined", description = "A job is granted runs, but its own `if:` has long been skipping them." }
      overdue  = { metric = "ClocksOverdue", description = "A job has been due for long and has not run." }
    },
    var.alarm_on_failing ? { failing = { metric = "ClocksFailing", description = "A gated job's newest run failed." } } : {},
  )
}

resource "aws_cloudwatch_event_rule" "sweep" {
  name                = "${var.name}-sweep"
  description         = "Counts duegate's clocks by health, and sends the notices"
  schedule_expression = "rate(1 hour)"
  tags                = var.tags
}

# No `input`: record knows a sweep by the scheduled event's own shape.
resource "aws_cloudwatch_event_target" "sweep" {
  rule      = aws_cloudwatch_event_rule.sweep.name
  target_id = "record"
  arn       = aws_lambda_function.function["record"].arn
}

resource "aws_lambda_permission" "sweep" {
  statement_id  = "sweep"
  function_name = aws_lambda_function.function["record"].function_name
  action        = "lambda:InvokeFunction"
  principal     = "events.amazonaws.com"
  source_arn    = aws_cloudwatch_event_rule.sweep.arn
}

resource "aws_cloudwatch_metric_alarm" "health" {
  for_each = { for health, alarm in local.health_alarms : health => alarm if var.create_alarms }

  alarm_name          = "${var.name}-clocks-${each.key}"
  alarm_description   = "${each.value.description} `duegate status` names it and says what to do."
  namespace           = local.namespace
  metric_name         = each.value.metric
  dimensions          = { FunctionName = local.function_names.record }
  statistic           = "Maximum"
  comparison_operator = "GreaterThanThreshold"
  threshold           = 0
  period              = 3600
  evaluation_periods  = 1
  # A missed sweep says nothing about the clocks, so it must not end the alarm.
  treat_missing_data = "ignore"
  alarm_actions      = local.alarm_actions
  ok_actions         = local.alarm_actions
  tags               = var.tags
}

resource "aws_cloudwatch_metric_alarm" "notices_unsent" {
  count = var.create_alarms ? 1 : 0

  alarm_name          = "${var.name}-notices-unsent"
  alarm_description   = "A notice could not be sent, and each sweep tries again. `duegate sweep` names the destination and the cause."
  namespace           = local.namespace
  metric_name         = "NoticesUnsent"
  dimensions          = { FunctionName = local.function_names.record }
  statistic           = "Maximum"
  comparison_operator = "GreaterThanThreshold"
  threshold           = 0
  period              = 3600
  evaluation_periods  = 1
  treat_missing_data  = "ignore"
  alarm_actions       = local.alarm_actions
  ok_actions          = local.alarm_actions
  tags                = var.tags
}

# The hour of the first apply, in UTC, as a number such as 2026030214.
resource "terraform_data" "first_hour" {
  input = formatdate("YYYYMMDDhh", plantimestamp())

  lifecycle {
    ignore_changes = [input]
  }
}

resource "aws_cloudwatch_metric_alarm" "sweep_stopped" {
  count = var.create_alarms ? 1 : 0

  alarm_name          = "${var.name}-sweep-stopped"
  alarm_description   = "No sweep has finished for three hours, so the alarms on clocks are blind. Read the log group of ${local.function_names.record}."
  comparison_operator = "LessThanThreshold"
  threshold           = 1
  evaluation_periods  = 3
  treat_missing_data  = "breaching"
  alarm_actions       = local.alarm_actions
  ok_actions          = local.alarm_actions
  tags                = var.tags

  metric_query {
    id = "sweeps"

    metric {
      namespace   = local.namespace
      metric_name = "Sweeps"
      dimensions  = { FunctionName = local.function_names.record }
      stat        = "Sum"
      period      = 3600
    }
  }

  # The hours up to the first apply count as swept, or a new deployment would start in alarm.
  metric_query {
    id          = "swept"
    expression  = "sweeps + IF(YEAR(sweeps) * 1000000 + MONTH(sweeps) * 10000 + DATE(sweeps) * 100 + HOUR(sweeps) <= ${terraform_data.first_hour.input}, 1, 0)"
    return_data = true
  }
}
