# The service's switch for the console.

mock_provider "aws" {
  source = "./tests/mocks"
}

run "off_unless_asked_for" {
  command = plan
  module { source = "./modules/service" }
  variables { owner_ids = ["42"] }

  assert {
    condition     = keys(aws_lambda_function.function) == ["decide", "record"] && length(aws_secretsmanager_secret.console) == 0
    error_message = "With the console off there must be no function or secret for it."
  }
}

run "on_with_its_own_secret_and_limits" {
  module { source = "./modules/service" }
  variables {
    owner_ids = ["42"]
    console   = true
    operators = ["7"]
  }

  override_resource {
    target = aws_secretsmanager_secret.console
    values = { arn = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:console-1" }
  }

  assert {
    condition     = jsondecode(aws_iam_role_policy.function["console"].policy).Statement[1].Resource == [output.console_secret_arn] && output.console_secret_arn != output.secret_arn
    error_message = "The console must read its own secret, and not the App's."
  }

  assert {
    condition     = aws_lambda_function.function["console"].environment[0].variables.DUEGATE_SECRET_ARN == output.console_secret_arn && aws_lambda_function.function["console"].environment[0].variables.DUEGATE_OPERATORS == "7"
    error_message = "The console must be told its secret and its operators."
  }

  assert {
    condition     = alltrue([for function in aws_lambda_function.function : function.environment[0].variables.DUEGATE_PUBLIC_URL == "https://gate.example.com"])
    error_message = "Answers and notices link to the console, so every function needs its address."
  }

  assert {
    condition     = aws_lambda_function.function["console"].reserved_concurrent_executions == 10 && [for route in aws_apigatewayv2_stage.default.route_settings : route.throttling_rate_limit] == [20, 20]
    error_message = "The console must have limits of its own."
  }
}
