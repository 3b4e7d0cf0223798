output "url" {
  description = "Address of the service."
  value       = module.service.url
}

output "webhook_url" {
  description = "Where the GitHub App delivers its events."
  value       = module.service.webhook_url
}

output "table" {
  description = "Name of the DynamoDB table."
  value       = module.service.table
}

output "secret_arn" {
  description = "The secret that `duegate setup` fills."
  value       = module.service.secret_arn
}

output "alarm_topic_arn" {
  description = "The topic that hears the alarms, or \"\", for `duegate doctor --alarm-topic`."
  value       = module.service.alarm_topic_arn
}

output "notify" {
  description = "DUEGATE_NOTIFY as notify_issues sets it, for `duegate sweep` and `duegate doctor`. It holds no secret."
  value       = module.service.notify
}

output "expected_gates" {
  description = "The gates that should be asking, for `duegate doctor --expected`."
  value       = flatten(module.rollout[*].expected_gates)
}

output "pull_requests" {
  description = "By repository, the pull request that still has to be merged."
  value       = merge(module.rollout[*].pull_requests...)
}

output "schedules" {
  description = "By repository, the cron on which its caller ticks."
  value       = merge(module.rollout[*].schedules...)
}

output "workflows" {
  description = "By repository, the caller workflow's path and content. Read it with `terraform output -json workflows`."
  value       = merge(module.rollout[*].workflows...)
  # Not secret: this only keeps a fleet's worth of YAML off the screen at every apply.
  sensitive = true
}

output "pools" {
  description = "DUEGATE_POOLS as the functions have it, for the command line."
  value       = module.service.pools
}

output "pool_of" {
  description = "DUEGATE_POOL_OF as the functions have it, for the command line."
  value       = module.service.pool_of
}

output "prices" {
  description = "DUEGATE_PRICES as the functions have it, for the command line."
  value       = module.service.prices
}

output "console_url" {
  description = "Where people sign in, or null."
  value       = module.service.console_url
}

output "console_secret_arn" {
  description = "The secret that `duegate setup --console` fills, or null."
  value       = module.service.console_secret_arn
}
