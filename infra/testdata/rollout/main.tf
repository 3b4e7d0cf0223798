# The rollout module, against the GitHub on loopback.

terraform {
  required_providers {
    github = { source = "integrations/github" }
  }
}

variable "github_url" { type = string }
variable "url" { type = string }
variable "workflow" { type = string }
variable "defaults" { type = any }
variable "repositories" { type = any }

provider "github" {
  base_url       = var.github_url
  owner          = "acme"
  token          = "test"
  write_delay_ms = 1
}

module "rollout" {
  source = "../../terraform/modules/rollout"

  url          = var.url
  workflow     = var.workflow
  secrets      = ["*"]
  defaults     = var.defaults
  repositories = var.repositories
}

output "module" { value = module.rollout }
