# The service and, once `workflow` is set, its fleet. Settings go in terraform.tfvars; docs/deploy.md is the guide.
# The providers read AWS_REGION and the usual AWS credentials, and GITHUB_OWNER and GITHUB_TOKEN.

module "service" {
  source = "./modules/service"

  owner_ids           = var.owner_ids
  name                = var.name
  pools               = var.pools
  pool_of             = var.pool_of
  prices              = var.prices
  starts              = var.starts
  console             = var.console
  operators           = var.operators
  console_limits      = var.console_limits
  notify_issues       = var.notify_issues
  alarm_topic_arn     = var.alarm_topic_arn
  alarm_on_failing    = var.alarm_on_failing
  deletion_protection = var.deletion_protection
  tags                = var.tags
}

module "rollout" {
  source = "./modules/rollout"
  count  = var.workflow == null ? 0 : 1

  url          = module.service.url
  pool_names   = module.service.pool_names
  starts       = module.service.starts
  workflow     = var.workflow
  permissions  = var.permissions
  secrets      = var.secrets
  defaults     = var.defaults
  repositories = var.repositories
}
