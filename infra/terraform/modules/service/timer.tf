# The timer that starts workflows, and its alarms. With `starts` off, there are none.

resource "aws_cloudwatch_event_rule" "timer" {
  count = var.starts ? 1 : 0

  name                = "${var.name}-timer"
  description         = "Starts the workflows whose start_cron has come"
  schedule_expression = "cron(* * * * ? *)"
  tags                = var.tags
}

resource "aws_cloudwatch_event_target" "timer" {
  count = var.starts ? 1 : 0

  rule      = aws_cloudwatch_event_rule.timer[0].name
  target_id = "record"
  arn       = aws_lambda_function.function["record"].arn
  # A bare scheduled event would be a sweep.
  input = jsonencode({ source = "duegate.timer" })
}

resource "aws_lambda_permission" "timer" {
  count = var.starts ? 1 : 0

  statement_id  = "timer"
  function_name = aws_lambda_function.function["record"].function_name
  action        = "lambda:InvokeFunction"
  principal     = "events.amazonaws.com"
  source_arn    = aws_cloudwatch_event_rule.timer[0].arn
}

# The hour in which starts were turned on, in the form of `first_hour`.
resource "terraform_data" "timers_first_hour" {
  count = var.starts ? 1 : 0

  input = formatdate("YYYYMMDDhh", plantimestamp())

  lifecycle {
    ignore_changes = [input]
  }
}

resource "aws_cloudwatch_metric_alarm" "timer_stopped" {
  count = var.starts && var.create_alarms ? 1 : 0

  alarm_name          = "${var.name}-timer-stopped"
  alarm_description   = "The timer has not finished for 15 minutes, so no workflow is being started. Read the log group of ${local.function_names.record}."
  comparison_operator = "LessThanThreshold"
  threshold           = 1
  evaluation_periods  = 3
  treat_missing_data  = "breaching"
  alarm_actions       = local.alarm_actions
  ok_actions          = local.alarm_actions
  tags                = var.tags

  metric_query {
    id = "runs"

    metric {
      namespace   = local.namespace
      metric_name = "TimerRuns"
      dimensions  = { FunctionName = local.function_names.record }
      stat        = "Sum"
      period      = 300
    }
  }

  # As for the sweep: a new timer must not start in alarm.
  metric_query {
    id          = "ran"
    expression  = "runs + IF(YEAR(runs) * 1000000 + MONTH(runs) * 10000 + DATE(runs) * 100 + HOUR(runs) <= ${terraform_data.timers_first_hour[0].input}, 1, 0)"
    return_data = true
  }
}

# One fault is mended by the next minutes, so only those that go on are worth an alarm.
resource "aws_cloudwatch_metric_alarm" "start_faults" {
  count = var.starts && var.create_alarms ? 1 : 0

  alarm_name          = "${var.name}-start-faults"
  alarm_description   = "Starts keep failing at GitHub or in the table, so jobs may run late. Read the log group of ${local.function_names.record}."
  namespace           = local.namespace
  metric_name         = "StartFaults"
  dimensions          = { FunctionName = local.function_names.record }
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  threshold           = 0
  period              = 300
  evaluation_periods  = 12
  datapoints_to_alarm = 2
  treat_missing_data  = "notBreaching"
  alarm_actions       = local.alarm_actions
  ok_actions          = local.alarm_actions
  tags                = var.tags
}
