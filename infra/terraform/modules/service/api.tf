# The HTTP API. It has no authorizer: decide checks each OIDC token, and record each signature.

locals {
  webhook_path = "/v1/webhook"

  # decide takes every other path and method, so that a 404 or 405 has the API's own error shape.
  routes = merge(
    { decide = "$default", record = "ANY ${local.webhook_path}" },
    var.console ? { console = "ANY /console/{proxy+}" } : {},
  )
}

resource "aws_apigatewayv2_api" "api" {
  name          = var.name
  description   = "duegate: is a costly GitHub Actions job due?"
  protocol_type = "HTTP"
  tags          = var.tags
}

resource "aws_apigatewayv2_integration" "function" {
  for_each = local.routes

  api_id                 = aws_apigatewayv2_api.api.id
  integration_type       = "AWS_PROXY"
  integration_method     = "POST"
  integration_uri        = aws_lambda_function.function[each.key].invoke_arn
  payload_format_version = "2.0"
  timeout_milliseconds   = 30000
}

resource "aws_apigatewayv2_route" "function" {
  for_each = local.routes

  api_id    = aws_apigatewayv2_api.api.id
  route_key = each.value
  target    = "integrations/${aws_apigatewayv2_integration.function[each.key].id}"
}

resource "aws_lambda_permission" "api" {
  for_each = local.routes

  statement_id  = "api"
  function_name = aws_lambda_function.function[each.key].function_name
  action        = "lambda:InvokeFunction"
  principal     = "apigateway.amazonaws.com"
  source_arn    = "${aws_apigatewayv2_api.api.execution_arn}/*"
}

resource "aws_cloudwatch_log_group" "access" {
  # Log delivery grants itself each group outside /aws/vendedlogs/ by name, in a policy of limited size.
  name              = "/aws/vendedlogs/${var.name}-api"
  retention_in_days = var.log_retention_days
  tags              = var.tags
}

resource "aws_apigatewayv2_stage" "default" {
  api_id      = aws_apigatewayv2_api.api.id
  name        = "$default"
  auto_deploy = true
  tags        = var.tags

  # Each route has an allowance of its own, so a flood of webhooks cannot starve the gates.
  default_route_settings {
    throttling_rate_limit  = var.throttle.rate
    throttling_burst_limit = var.throttle.burst
  }

  dynamic "route_settings" {
    for_each = var.console ? [aws_apigatewayv2_route.function["console"], aws_apigatewayv2_route.console_root[0]] : []

    content {
      route_key              = route_settings.value.route_key
      throttling_rate_limit  = var.console_limits.rate
      throttling_burst_limit = var.console_limits.burst
    }
  }

  access_log_settings {
    destination_arn = aws_cloudwatch_log_group.access.arn
    format = jsonencode({
      apiId     = "$context.apiId"
      requestId = "$context.requestId"
      time      = "$context.requestTime"
      sourceIp  = "$context.identity.sourceIp"
      method    = "$context.httpMethod"
      path      = "$context.path"
      status    = "$context.status"
      latencyMs = "$context.responseLatency"
      error     = "$context.integrationErrorMessage"
    })
  }
}
