# The service module, against moto, which the environment's AWS_ENDPOINT_URL names.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "owner_id" { type = string }
variable "dist_dir" { type = string }
variable "architecture" { type = string }
variable "oidc_issuer" { type = string }
variable "github_api_url" { type = string }

provider "aws" {
  skip_metadata_api_check = true
}

module "service" {
  source = "../../terraform/modules/service"

  console = true

  owner_ids      = [var.owner_id]
  dist_dir       = var.dist_dir
  starts         = true
  architecture   = var.architecture
  oidc_issuer    = var.oidc_issuer
  github_api_url = var.github_api_url
  pools          = { llm = { limit = 30, window = "1d" }, tokens = { dollars = 300, window = "month", strict = true } }
  prices         = [{ label = "gpu-*", per_minute = 0.052 }]

  # moto cannot serve the provider's CloudWatch calls, so the mocked plans cover the alarms and the dashboard.
  create_alarms       = false
  create_dashboard    = false
  deletion_protection = false
}

output "module" { value = module.service }
