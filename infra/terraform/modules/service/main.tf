# The functions, and the table that they share. decide and record also share the App's secret.

locals {
  functions = { for name, function in local.every_function : name => function if name != "console" || var.console }
  every_function = {
    decide = {
      description = "Answers whether a gated job is due"
      # It answers within 25 s, and API Gateway gives up at 30.
      timeout = 29
      # IAM has no action for a transaction: one made of puts needs PutItem. Moving a start deletes its entry in
      # the index, which goes on for a while after `starts` is turned off.
      table_actions = ["dynamodb:DeleteItem", "dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:Query"]
    }
    record = {
      description = "Records finished runs, sweeps the fleet's health, and sends the starts"
      # A webhook has its own 10 s deadline; the sweep of a large fleet takes minutes.
      timeout = 900
      # The sweep lists what each destination was told, and deletes that on a recovery.
      table_actions = ["dynamodb:DeleteItem", "dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:Query", "dynamodb:Scan"]
    }
    console = {
      description = "Shows the fleet to people who sign in with GitHub, and takes their controls"
      timeout     = 29
      # The fleet's page scans, and forgetting a workflow deletes.
      table_actions = ["dynamodb:DeleteItem", "dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:Query", "dynamodb:Scan"]
    }
  }

  function_names = { for function in keys(local.functions) : function => "${var.name}-${function}" }
  dist_dir       = coalesce(var.dist_dir, local.checkout_dist_dir)

  # Slack's and a webhook's URLs are secrets, so those destinations are in the secret alone.
  notify = var.notify_issues == null ? "" : jsonencode([
    merge({ kind = "issue" }, { for key, value in var.notify_issues : key => value if value != null })
  ])

  environment = merge(
    {
      DUEGATE_OWNER_IDS      = join(",", distinct(var.owner_ids))
      DUEGATE_AUDIENCE       = var.audience
      DUEGATE_GITHUB_API_URL = var.github_api_url
      DUEGATE_SECRET_ARN     = aws_secretsmanager_secret.app.arn
      DUEGATE_TABLE          = aws_dynamodb_table.state.name
    },
    var.oidc_issuer == null ? {} : { DUEGATE_OIDC_ISSUER = var.oidc_issuer },
    local.pools == "" ? {} : { DUEGATE_POOLS = local.pools },
    local.pool_of == "" ? {} : { DUEGATE_POOL_OF = local.pool_of },
    local.prices == "" ? {} : { DUEGATE_PRICES = local.prices },
    var.console ? { DUEGATE_PUBLIC_URL = local.public_url } : {},
    var.starts ? { DUEGATE_STARTS = "true" } : {},
    local.notify == "" ? {} : { DUEGATE_NOTIFY = local.notify },
  )
}

resource "aws_dynamodb_table" "state" {
  name                        = var.name
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "pk"
  range_key                   = "sk"
  deletion_protection_enabled = var.deletion_protection
  tags                        = var.tags

  attribute {
    name = "pk"
    type = "S"
  }

  attribute {
    name = "sk"
    type = "S"
  }

  ttl {
    attribute_name = "expires_at"
    enabled        = true
  }

  point_in_time_recovery {
    enabled = true
  }
}

# `duegate setup` writes the value, so no credential ever reaches Terraform's state.
resource "aws_secretsmanager_secret" "app" {
  # A deleted secret holds its name for 30 days, which would block a new deployment with a fixed one.
  name_prefix = "${var.name}-"
  description = "The GitHub App's id, private key and webhook secret, written by `duegate setup`"
  tags        = var.tags
}

resource "aws_cloudwatch_log_group" "function" {
  for_each = local.function_names

  name              = "/aws/lambda/${each.value}"
  retention_in_days = var.log_retention_days
  tags              = var.tags
}

resource "aws_lambda_function" "function" {
  for_each = local.functions

  function_name    = local.function_names[each.key]
  description      = each.value.description
  role             = aws_iam_role.function[each.key].arn
  runtime          = "provided.al2023"
  architectures    = [var.architecture]
  handler          = "bootstrap"
  filename         = "${local.dist_dir}/${each.key}.zip"
  source_code_hash = filebase64sha256("${local.dist_dir}/${each.key}.zip")
  memory_size      = var.memory_mb
  timeout          = each.value.timeout
  tags             = var.tags

  reserved_concurrent_executions = each.key == "console" ? var.console_limits.concurrency : -1

  environment {
    variables = each.key == "console" ? local.console_environment : local.environment
  }

  depends_on = [aws_iam_role_policy.function]

  lifecycle {
    precondition {
      condition     = !can(regex("^https://token\\.actions\\.githubusercontent\\.com", var.oidc_issuer)) || !can(regex("(?i)(\\.ghe\\.com|/api/v3)/*$", var.github_api_url))
      error_message = "oidc_issuer is github.com's, but github_api_url is another GitHub, so every ask would be refused. Leave oidc_issuer out."
    }
  }
}
