locals {
  namespace = "duegate"

  # Each goes off when its metric is above zero, and ends after a quiet hour.
  request_alarms = merge(
    {
      for function, name in local.function_names : "${function}-errors" => {
        namespace   = "AWS/Lambda"
        metric      = "Errors"
        dimensions  = { FunctionName = name }
        description = "${name} crashed, timed out or could not start. Read its log group."
      }
    },
    {
      for function, name in local.function_names : "${function}-server-errors" => {
        namespace   = local.namespace
        metric      = "ServerErrors"
        dimensions  = { FunctionName = name }
        description = "${name} answered 5xx. Run `duegate doctor`, and read its log group."
      } if function != "console" # Whoever meets its fault is shown it, and no gate depends on it.
    },
    {
      for function, name in local.function_names : "${function}-throttles" => {
        namespace   = "AWS/Lambda"
        metric      = "Throttles"
        dimensions  = { FunctionName = name }
        description = "Lambda refused to run ${name}. Raise the account's quota of concurrent executions."
      } if function != "console" # It is throttled on purpose.
    },
    {
      api-throttles = {
        namespace   = local.namespace
        metric      = "ThrottledRequests"
        dimensions  = { ApiId = aws_apigatewayv2_api.api.id }
        description = "The API answered 429. Read the access log, and raise `throttle` if the callers are yours."
      }
      degraded-answers = {
        namespace   = local.namespace
        metric      = "DegradedAnswers"
        dimensions  = { FunctionName = local.function_names.decide }
        description = "Gates were answered without GitHub or the table, so jobs may run early. Run `duegate doctor`."
      }
    },
  )

  alarm_actions = var.alarm_topic_arn == null ? [] : [var.alarm_topic_arn]
}

# An HTTP API publishes no count of its own 429s.
resource "aws_cloudwatch_log_metric_filter" "throttled" {
  name           = "throttled"
  log_group_name = aws_cloudwatch_log_group.access.name
  pattern        = "{ $.status = \"429\" }"

  metric_transformation {
    namespace  = local.namespace
    name       = "ThrottledRequests"
    value      = "1"
    dimensions = { ApiId = "$.apiId" }
  }
}

# One fault is enough: a fleet on daily ticks may not ask twice in an hour.
resource "aws_cloudwatch_metric_alarm" "request" {
  for_each = { for name, alarm in local.request_alarms : name => alarm if var.create_alarms }

  alarm_name          = "${var.name}-${each.key}"
  alarm_description   = each.value.description
  namespace           = each.value.namespace
  metric_name         = each.value.metric
  dimensions          = each.value.dimensions
  statistic           = "Sum"
  comparison_operator = "GreaterThanThreshold"
  threshold           = 0
  period              = 300
  evaluation_periods  = 12
  datapoints_to_alarm = 1
  treat_missing_data  = "notBreaching"
  alarm_actions       = local.alarm_actions
  ok_actions          = local.alarm_actions
  tags                = var.tags
}
