output "url" {
  description = "Address of the service: the action's `url`, and `--url` for `duegate setup` and `duegate doctor`."
  value       = aws_apigatewayv2_api.api.api_endpoint
}

output "webhook_url" {
  description = "Where the GitHub App delivers its events."
  value       = "${aws_apigatewayv2_api.api.api_endpoint}${local.webhook_path}"
}

output "table" {
  description = "Name of the DynamoDB table, for `duegate doctor`, `status` and `pause`."
  value       = aws_dynamodb_table.state.name
}

output "secret_arn" {
  description = "The secret that `duegate setup` fills."
  value       = aws_secretsmanager_secret.app.arn
}

output "notify" {
  description = "DUEGATE_NOTIFY as notify_issues sets it, for `duegate sweep` and `duegate doctor`. It holds no secret."
  value       = local.notify
}

output "pool_names" {
  description = "Names of the pools, for the rollout's `pool_names`."
  value       = keys(var.pools)
}

output "pools" {
  description = "DUEGATE_POOLS as the functions have it, for the command line."
  value       = local.pools
}

output "pool_of" {
  description = "DUEGATE_POOL_OF as the functions have it, for the command line."
  value       = local.pool_of
}

output "prices" {
  description = "DUEGATE_PRICES as the functions have it, for the command line."
  value       = local.prices
}

output "starts" {
  description = "Whether the service starts workflows, for the rollout's `starts`."
  value       = var.starts
}

output "alarm_topic_arn" {
  description = "The topic that hears the alarms, or \"\", for `duegate doctor --alarm-topic`."
  value       = var.create_alarms && var.alarm_topic_arn != null ? var.alarm_topic_arn : ""
}

output "console_url" {
  description = "Where people sign in, or null."
  value       = var.console ? "${local.public_url}/console/" : null
}

output "console_secret_arn" {
  description = "The secret that `duegate setup --console` fills, or null."
  value       = local.console_secret_arn
}
