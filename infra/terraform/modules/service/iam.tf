# One role a function: its own logs, the table, and reading its secret.

resource "aws_iam_role" "function" {
  for_each = local.function_names

  # Roles are global, so a fixed name would clash with the same deployment in another region.
  name_prefix          = "${substr(var.name, 0, 29)}-${each.key}-"
  description          = "Role of the ${each.value} function"
  permissions_boundary = var.permissions_boundary_arn
  tags                 = var.tags

  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "lambda.amazonaws.com" }
    }]
  })
}

resource "aws_iam_role_policy" "function" {
  for_each = local.functions

  name = each.key
  role = aws_iam_role.function[each.key].name

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid      = "Table"
        Effect   = "Allow"
        Action   = each.value.table_actions
        Resource = [aws_dynamodb_table.state.arn]
      },
      {
        Sid      = "Secret"
        Effect   = "Allow"
        Action   = ["secretsmanager:GetSecretValue"]
        Resource = [each.key == "console" ? local.console_secret_arn : aws_secretsmanager_secret.app.arn]
      },
      {
        Sid      = "Logs"
        Effect   = "Allow"
        Action   = ["logs:CreateLogStream", "logs:PutLogEvents"]
        Resource = ["${aws_cloudwatch_log_group.function[each.key].arn}:*"]
      },
    ]
  })
}
