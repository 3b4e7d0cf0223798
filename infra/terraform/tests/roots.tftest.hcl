# The root module and the example with a fleet plan from nothing, while the service's URL is still unknown.

mock_provider "aws" {
  source = "./tests/mocks"
}

mock_provider "github" {
  mock_data "github_repository" {
    defaults = { full_name = "acme/api", default_branch = "trunk", archived = false }
  }
}

run "root_needs_only_the_owner" {
  command = plan
  variables { owner_ids = ["42"] }

  assert {
    condition     = output.table == "duegate" && length(output.expected_gates) == 0
    error_message = "With no workflow there must be a service and no rollout."
  }
}

run "root_with_a_fleet" {
  command = plan
  variables {
    owner_ids    = ["42"]
    pools        = { llm = { dollars = 300, window = "month", strict = true }, gpu = { limit = 30, window = "1d" } }
    prices       = [{ label = "gpu-*", per_minute = 0.052 }]
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    secrets      = []
    repositories = { api = { pool = "llm" }, web = { delivery = "commit" } }
  }

  assert {
    condition     = length(output.expected_gates) == 2 && keys(output.pull_requests) == ["api"]
    error_message = "Each line of the map must be rolled out."
  }

  assert {
    condition     = output.pools == "gpu=30/1d,llm=$300/month:strict" && output.prices == "gpu-*=0.052"
    error_message = "The root must pass on every part of a pool and a price."
  }
}

run "root_with_repositories_and_no_workflow" {
  command = plan
  variables {
    owner_ids    = ["42"]
    repositories = { api = {} }
  }
  expect_failures = [var.workflow]
}

run "example_fleet" {
  command = plan
  module { source = "./examples/fleet" }
  variables { organisation = { name = "acme", id = "42" } }

  assert {
    condition     = length(output.expected_gates) == 4 && keys(output.pull_requests) == ["api", "monorepo", "web"]
    error_message = "The example must plan its fleet."
  }
}

run "root_passes_starts_to_both" {
  command = plan
  variables {
    owner_ids    = ["42"]
    starts       = true
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    secrets      = []
    repositories = { api = { start_cron = "H * * * *" } }
  }

  assert {
    condition     = module.service.starts && strcontains(output.workflows.api.content, "start-cron")
    error_message = "The root's starts must reach the service, and let the rollout give a start_cron."
  }
}
