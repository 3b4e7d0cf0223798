# What the service module creates. The provider is a mock, so an apply only fills in the computed values.

mock_provider "aws" {
  source = "./tests/mocks"
}

variables {
  owner_ids = ["42"]
}

run "defaults" {
  module { source = "./modules/service" }

  assert {
    condition = alltrue([
      for name, function in aws_lambda_function.function :
      function.runtime == "provided.al2023" && one(function.architectures) == "arm64" && function.source_code_hash == base64sha256("${name}\n")
    ])
    error_message = "Each function must run its own zip from dist/ on arm64."
  }

  assert {
    condition = alltrue([
      for function in aws_lambda_function.function : function.environment[0].variables == tomap({
        DUEGATE_OWNER_IDS      = "42"
        DUEGATE_AUDIENCE       = "duegate"
        DUEGATE_GITHUB_API_URL = "https://api.github.com"
        DUEGATE_SECRET_ARN     = output.secret_arn
        DUEGATE_TABLE          = output.table
      })
    ])
    error_message = "The environment must name the table and the secret, and hold no credential."
  }

  assert {
    condition     = aws_lambda_function.function["decide"].timeout > 25 && aws_apigatewayv2_integration.function["decide"].timeout_milliseconds > 25000
    error_message = "A decision may take 25 s."
  }

  assert {
    condition     = aws_dynamodb_table.state.billing_mode == "PAY_PER_REQUEST" && aws_dynamodb_table.state.hash_key == "pk" && aws_dynamodb_table.state.range_key == "sk"
    error_message = "The table must be on demand, with the keys pk and sk."
  }

  assert {
    condition     = aws_dynamodb_table.state.ttl[0].enabled && aws_dynamodb_table.state.ttl[0].attribute_name == "expires_at"
    error_message = "Items must expire by expires_at."
  }

  assert {
    condition     = aws_dynamodb_table.state.deletion_protection_enabled && aws_dynamodb_table.state.point_in_time_recovery[0].enabled
    error_message = "The table must be protected and recoverable by default."
  }

  assert {
    condition     = alltrue([for group in concat(values(aws_cloudwatch_log_group.function), [aws_cloudwatch_log_group.access]) : group.retention_in_days == 30])
    error_message = "Every log group needs a retention."
  }

  assert {
    condition     = output.url == "https://gate.example.com" && output.webhook_url == "https://gate.example.com/v1/webhook"
    error_message = "The outputs must be the API's addresses."
  }
}

run "roles" {
  command = plan
  module { source = "./modules/service" }

  assert {
    condition = {
      for name, role in aws_iam_role_policy.function : name => {
        for statement in jsondecode(role.policy).Statement : one(statement.Resource) => statement.Action
      }
      } == {
      for name, actions in { decide                        = ["DeleteItem", "GetItem", "PutItem", "Query"], record = ["DeleteItem", "GetItem", "PutItem", "Query", "Scan"] } : name => {
        (aws_dynamodb_table.state.arn)                     = [for action in actions : "dynamodb:${action}"]
        (aws_secretsmanager_secret.app.arn)                = ["secretsmanager:GetSecretValue"]
        "${aws_cloudwatch_log_group.function[name].arn}:*" = ["logs:CreateLogStream", "logs:PutLogEvents"]
      }
    }
    error_message = "A role may use the table, read the secret and write its own logs, and no more."
  }

  assert {
    condition     = alltrue([for role in aws_iam_role.function : one(jsondecode(role.assume_role_policy).Statement).Principal == { Service = "lambda.amazonaws.com" }])
    error_message = "Only Lambda may assume a role."
  }

  assert {
    condition     = alltrue([for permission in aws_lambda_permission.api : permission.source_arn == "${aws_apigatewayv2_api.api.execution_arn}/*"])
    error_message = "No other API may invoke the functions."
  }
}

run "routes" {
  command = plan
  module { source = "./modules/service" }

  assert {
    condition = { for name, route in aws_apigatewayv2_route.function : route.route_key => route.target } == {
      "$default"        = "integrations/${aws_apigatewayv2_integration.function["decide"].id}"
      "ANY /v1/webhook" = "integrations/${aws_apigatewayv2_integration.function["record"].id}"
    }
    error_message = "The webhook must reach record, and everything else decide."
  }

  assert {
    condition = alltrue([
      for name, integration in aws_apigatewayv2_integration.function :
      integration.payload_format_version == "2.0" && integration.integration_uri == aws_lambda_function.function[name].invoke_arn
    ])
    error_message = "Each integration must send payload 2.0 to its own function."
  }

  assert {
    condition     = aws_apigatewayv2_stage.default.default_route_settings[0].throttling_rate_limit == 50 && aws_apigatewayv2_stage.default.default_route_settings[0].throttling_burst_limit == 200
    error_message = "The API must be throttled."
  }

  assert {
    condition     = aws_apigatewayv2_stage.default.access_log_settings[0].destination_arn == aws_cloudwatch_log_group.access.arn
    error_message = "The API must keep an access log."
  }
}

run "sweep" {
  command = plan
  module { source = "./modules/service" }

  assert {
    condition     = aws_cloudwatch_event_rule.sweep.schedule_expression == "rate(1 hour)" && aws_cloudwatch_event_target.sweep.input == null
    error_message = "The sweep must be an hourly, unchanged scheduled event."
  }

  assert {
    condition     = aws_lambda_permission.sweep.function_name == "duegate-record" && aws_lambda_permission.sweep.source_arn == aws_cloudwatch_event_rule.sweep.arn
    error_message = "Only that rule may start the sweep in record."
  }
}

run "alarms" {
  command = plan
  module { source = "./modules/service" }

  assert {
    condition = {
      for alarm in concat(values(aws_cloudwatch_metric_alarm.request), values(aws_cloudwatch_metric_alarm.health), aws_cloudwatch_metric_alarm.notices_unsent) :
      alarm.alarm_name => "${alarm.namespace} ${alarm.metric_name} ${one(values(alarm.dimensions))}"
      } == {
      duegate-decide-errors        = "AWS/Lambda Errors duegate-decide"
      duegate-record-errors        = "AWS/Lambda Errors duegate-record"
      duegate-decide-throttles     = "AWS/Lambda Throttles duegate-decide"
      duegate-record-throttles     = "AWS/Lambda Throttles duegate-record"
      duegate-decide-server-errors = "duegate ServerErrors duegate-decide"
      duegate-record-server-errors = "duegate ServerErrors duegate-record"
      duegate-api-throttles        = "duegate ThrottledRequests abc123"
      duegate-degraded-answers     = "duegate DegradedAnswers duegate-decide"
      duegate-clocks-silent        = "duegate ClocksSilent duegate-record"
      duegate-clocks-miswired      = "duegate ClocksMiswired duegate-record"
      duegate-clocks-declined      = "duegate ClocksDeclined duegate-record"
      duegate-clocks-overdue       = "duegate ClocksOverdue duegate-record"
      duegate-notices-unsent       = "duegate NoticesUnsent duegate-record"
    }
    error_message = "The default alarms, or their metrics, have changed."
  }

  assert {
    condition = flatten([
      for query in aws_cloudwatch_metric_alarm.sweep_stopped[0].metric_query :
      [for metric in query.metric : "${query.id} ${metric.namespace} ${metric.metric_name} ${one(values(metric.dimensions))}"]
    ]) == ["sweeps duegate Sweeps duegate-record"]
    error_message = "sweep-stopped must count record's sweeps."
  }

  assert {
    condition = [
      for query in aws_cloudwatch_metric_alarm.sweep_stopped[0].metric_query : regex("^sweeps \\+ IF.* <= ([0-9]{10}), 1, 0\\)$", query.expression)[0] if query.return_data == true
    ] == [terraform_data.first_hour.input]
    error_message = "The hours up to the first apply must count as swept."
  }

  assert {
    condition     = aws_cloudwatch_metric_alarm.sweep_stopped[0].treat_missing_data == "breaching"
    error_message = "A sweep that has stopped publishes nothing, so silence must be the alarm."
  }

  assert {
    condition     = alltrue([for health in ["Ok", "Paused", "Retired", "Silent", "Miswired", "Failing", "Declined", "Overdue"] : strcontains(aws_cloudwatch_dashboard.service[0].dashboard_body, "\"Clocks${health}\"")])
    error_message = "The dashboard must show every health."
  }

  assert {
    condition     = alltrue([for widget in jsondecode(aws_cloudwatch_dashboard.service[0].dashboard_body).widgets : widget.properties.region == "eu-west-1"])
    error_message = "Each widget must name the service's region."
  }
}

run "options" {
  command = plan
  module { source = "./modules/service" }
  variables {
    owner_ids        = [42, 7]
    architecture     = "x86_64"
    pools            = { llm = { limit = 30, window = "1d" }, gpu = { limit = 4, window = "6h" } }
    alarm_on_failing = true
    alarm_topic_arn  = "arn:aws:sns:eu-west-1:123456789012:alerts"
  }

  assert {
    condition = alltrue([
      for function in aws_lambda_function.function :
      function.environment[0].variables.DUEGATE_POOLS == "gpu=4/6h,llm=30/1d" && function.environment[0].variables.DUEGATE_OWNER_IDS == "42,7" && one(function.architectures) == "x86_64"
    ])
    error_message = "Both functions must get the pools, the owners and the architecture."
  }

  assert {
    condition     = aws_cloudwatch_metric_alarm.health["failing"].metric_name == "ClocksFailing"
    error_message = "alarm_on_failing must add its alarm."
  }

  assert {
    condition = alltrue([
      for alarm in concat(values(aws_cloudwatch_metric_alarm.request), values(aws_cloudwatch_metric_alarm.health), aws_cloudwatch_metric_alarm.notices_unsent, aws_cloudwatch_metric_alarm.sweep_stopped) :
      one(alarm.alarm_actions) == var.alarm_topic_arn && one(alarm.ok_actions) == var.alarm_topic_arn
    ])
    error_message = "Every alarm must tell the topic."
  }
}

run "issues_everywhere" {
  command = plan
  module { source = "./modules/service" }
  variables { notify_issues = {} }

  assert {
    condition     = aws_lambda_function.function["record"].environment[0].variables.DUEGATE_NOTIFY == jsonencode([{ kind = "issue" }])
    error_message = "An empty notify_issues must leave the defaults to the service."
  }
}

run "issues_for_some" {
  command = plan
  module { source = "./modules/service" }
  variables { notify_issues = { repositories = ["acme/ml-*", "!*-old"], healths = ["failing"] } }

  assert {
    condition     = output.notify == jsonencode([{ kind = "issue", repositories = ["acme/ml-*", "!*-old"], healths = ["failing"] }])
    error_message = "notify_issues must become one destination."
  }
}

run "issues_for_a_name_without_its_owner" {
  command = plan
  module { source = "./modules/service" }
  variables { notify_issues = { repositories = ["api"] } }
  expect_failures = [var.notify_issues]
}

run "issues_for_a_health_that_is_no_fault" {
  command = plan
  module { source = "./modules/service" }
  variables { notify_issues = { healths = ["paused"] } }
  expect_failures = [var.notify_issues]
}

run "switched_off" {
  command = plan
  module { source = "./modules/service" }
  variables {
    create_alarms       = false
    create_dashboard    = false
    deletion_protection = false
  }

  assert {
    condition     = length(aws_cloudwatch_metric_alarm.request) + length(aws_cloudwatch_metric_alarm.health) + length(aws_cloudwatch_metric_alarm.notices_unsent) + length(aws_cloudwatch_metric_alarm.sweep_stopped) + length(aws_cloudwatch_dashboard.service) == 0
    error_message = "No alarm or dashboard may remain."
  }

  assert {
    condition     = !aws_dynamodb_table.state.deletion_protection_enabled
    error_message = "deletion_protection = false must let the table go."
  }
}

run "example_service" {
  command = plan
  module { source = "./examples/service" }
  variables {
    owner_id    = "42"
    alarm_email = "ops@example.com"
  }

  assert {
    condition     = output.duegate.table == "duegate"
    error_message = "The example must plan the service."
  }
}

# Each bad variable fails the plan, by name. A run holds several to save time, and every one of them must fail.
run "first_rule_of_each" {
  command = plan
  module { source = "./modules/service" }
  variables {
    owner_ids                = ["acme"]
    name                     = "Duegate"
    dist_dir                 = "no-such-folder"
    architecture             = "amd64"
    pools                    = { "a,b" = { limit = 1, window = "1d" } }
    audience                 = "two words"
    oidc_issuer              = "http://issuer.example.com"
    github_api_url           = "api.example.com"
    throttle                 = { rate = 0 }
    memory_mb                = 64
    log_retention_days       = 31
    create_alarms            = false
    alarm_on_failing         = true
    alarm_topic_arn          = "alerts"
    permissions_boundary_arn = "boundary"
    tags                     = { "aws:team" = "ci" }
  }
  expect_failures = [
    var.owner_ids,
    var.name,
    var.dist_dir,
    var.architecture,
    var.pools,
    var.audience,
    var.oidc_issuer,
    var.github_api_url,
    var.throttle,
    var.memory_mb,
    var.log_retention_days,
    var.alarm_on_failing,
    var.alarm_topic_arn,
    var.permissions_boundary_arn,
    var.tags,
  ]
}

run "no_owner_and_a_pool_too_large" {
  command = plan
  module { source = "./modules/service" }
  variables {
    owner_ids = []
    pools     = { llm = { limit = 2001, window = "1d" } }
  }
  expect_failures = [var.owner_ids, var.pools]
}

run "window_without_a_unit" {
  command = plan
  module { source = "./modules/service" }
  variables { pools = { llm = { limit = 30, window = "1" } } }
  expect_failures = [var.pools]
}

run "the_issuer_of_another_github" {
  command = plan
  module { source = "./modules/service" }
  variables {
    github_api_url = "https://api.acme.ghe.com"
    oidc_issuer    = "https://token.actions.githubusercontent.com"
  }
  expect_failures = [aws_lambda_function.function]
}
