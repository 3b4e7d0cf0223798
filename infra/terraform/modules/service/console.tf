# What only the console has. Its function, role and route are made with the others.

locals {
  public_url         = coalesce(var.console_url, aws_apigatewayv2_api.api.api_endpoint)
  console_secret_arn = one(aws_secretsmanager_secret.console[*].arn)

  console_environment = merge(
    local.environment,
    { DUEGATE_SECRET_ARN = local.console_secret_arn },
    length(var.operators) == 0 ? {} : { DUEGATE_OPERATORS = join(",", distinct(var.operators)) },
  )
}

# It is apart from the App's key, which the console must not be able to read.
resource "aws_secretsmanager_secret" "console" {
  count = var.console ? 1 : 0

  name_prefix = "${var.name}-console-"
  description = "The GitHub App's Client ID and client secret, written by `duegate setup --console`"
  tags        = var.tags
}

resource "aws_apigatewayv2_route" "console_root" {
  count = var.console ? 1 : 0

  api_id    = aws_apigatewayv2_api.api.id
  route_key = "ANY /console"
  target    = "integrations/${aws_apigatewayv2_integration.function["console"].id}"
}
