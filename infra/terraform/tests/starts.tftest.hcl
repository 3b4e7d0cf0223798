# Starts: the service's switch and timer, and the rollout's start_cron.

mock_provider "aws" {
  mock_resource "aws_dynamodb_table" {
    defaults = { arn = "arn:aws:dynamodb:eu-west-1:123456789012:table/duegate" }
  }

  mock_resource "aws_cloudwatch_log_group" {
    defaults = { arn = "arn:aws:logs:eu-west-1:123456789012:log-group:mock" }
  }

  mock_resource "aws_iam_role" {
    defaults = { arn = "arn:aws:iam::123456789012:role/mock", name = "mock" }
  }

  mock_resource "aws_lambda_function" {
    defaults = { arn = "arn:aws:lambda:eu-west-1:123456789012:function:mock" }
  }

  mock_resource "aws_cloudwatch_event_rule" {
    defaults = { arn = "arn:aws:events:eu-west-1:123456789012:rule/mock" }
  }

  mock_resource "aws_apigatewayv2_api" {
    defaults = { api_endpoint = "https://gate.example.com", execution_arn = "arn:aws:execute-api:eu-west-1:123456789012:abc123" }
  }
}

mock_provider "github" {
  mock_data "github_repository" {
    defaults = { full_name = "acme/api", default_branch = "trunk", archived = false }
  }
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

run "rollout_keeps_a_weekly_backstop" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url      = "https://gate.example.com"
    workflow = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    defaults = { start_cron = "H * * * *" }
    repositories = {
      api    = {}
      berlin = { start_cron = "CRON_TZ=Europe/Berlin 30 H/6 * * 1-5", cron = "5 4 * * 0" }
      plain  = { start_cron = "" }
    }
  }

  assert {
    condition     = can(regex("^[0-9]+ \\* \\* \\* \\*$", yamldecode(output.workflows.api.content).jobs.call.with.start-cron)) && can(regex("^[0-9]+ [0-9]+ \\* \\* [0-6]$", output.schedules.api))
    error_message = "The service must get the spread cron, and GitHub a weekly one."
  }

  assert {
    condition     = can(regex("^CRON_TZ=Europe/Berlin 30 [0-5]-23/6 \\* \\* 1-5$", yamldecode(output.workflows.berlin.content).jobs.call.with.start-cron)) && output.schedules.berlin == "5 4 * * 0"
    error_message = "A time zone and a backstop of one's own must be kept."
  }

  assert {
    condition     = !strcontains(output.workflows.plain.content, "start-cron") && endswith(output.schedules.plain, "* * *")
    error_message = "A blank start_cron must leave the default one, and tick daily."
  }
}

run "rollout_to_a_service_that_does_not_start" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url          = "https://gate.example.com"
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    starts       = false
    repositories = { api = { start_cron = "H * * * *" } }
  }
  expect_failures = [data.github_repository.target]
}

run "start_cron_too_often" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url          = "https://gate.example.com"
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    repositories = { api = { start_cron = "* * * * *" } }
  }
  expect_failures = [var.repositories]
}

run "root_passes_the_switch_to_both" {
  command = plan
  variables {
    owner_ids    = ["42"]
    starts       = true
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    repositories = { api = { start_cron = "H * * * *" } }
  }

  assert {
    condition     = module.service.starts && strcontains(output.workflows.api.content, "start-cron")
    error_message = "The root's starts must reach the service, and let the rollout give a start_cron."
  }
}
