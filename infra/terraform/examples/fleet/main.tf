# The service with a fleet: a weekly audit of five repositories, at most 30 audits a day among them.

terraform {
  required_version = ">= 1.9"

  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
    github = {
      source  = "integrations/github"
      version = ">= 5.45, < 7"
    }
  }
}

variable "organisation" {
  description = "Name and numeric id of your GitHub organisation."
  type        = object({ name = string, id = string })
}

# The token comes from GITHUB_TOKEN.
provider "github" {
  owner = var.organisation.name
}

module "duegate" {
  source = "../../modules/service"

  owner_ids = [var.organisation.id]
  pools     = { llm = { limit = 30, window = "1d" } }
}

module "audit" {
  source = "../../modules/rollout"

  url        = module.duegate.url
  pool_names = module.duegate.pool_names
  starts     = module.duegate.starts
  workflow   = "${var.organisation.name}/workflows/.github/workflows/audit.yml@v1.0.0"
  secrets    = ["AUDIT_API_KEY"]
  defaults   = { interval = "7d", pool = "llm" }

  repositories = {
    api      = {}
    web      = { interval = "3d", inputs = { focus = "input handling" } }
    monorepo = { scope = "services/billing", owners_set_interval = true }
    sandbox  = { delivery = "commit", cron = "H H * * 1-5" }
    legacy   = { delivery = "variables_only", enabled = false }
  }
}

output "duegate" {
  description = "What `duegate setup` and `duegate doctor` need: url, secret_arn and table."
  value       = module.duegate
}

output "pull_requests" {
  description = "By repository, the pull request that still has to be merged."
  value       = module.audit.pull_requests
}

output "expected_gates" {
  description = "The gates that should be asking, for `duegate doctor --expected`."
  value       = module.audit.expected_gates
}
