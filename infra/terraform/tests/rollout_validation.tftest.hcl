# Each bad variable of the rollout module fails the plan, by name.

mock_provider "github" {
  mock_data "github_repository" {
    defaults = { full_name = "acme/api", default_branch = "trunk", archived = false }
  }
}

variables {
  url          = "https://gate.example.com/"
  workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
  secrets      = []
  repositories = { api = {} }
}

run "plain_variables" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url          = "http://gate.example.com"
    name         = "github-audit"
    url_variable = "AUDIT_ENABLED"
    permissions  = { contents = "admin" }
    secrets      = ["hunter 2"]
  }
  expect_failures = [var.url, var.name, var.url_variable, var.permissions, var.secrets]
}

run "workflow_on_a_branch" {
  command = plan
  module { source = "./modules/rollout" }
  variables { workflow = "acme/workflows/.github/workflows/audit.yml@main" }
  expect_failures = [var.workflow]
}

run "lists_for_maps" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = ["7d"]
    repositories = ["api"]
  }
  expect_failures = [var.defaults, var.repositories]
}

run "repository_with_its_owner" {
  command = plan
  module { source = "./modules/rollout" }
  variables { repositories = { "acme/api" = {} } }
  expect_failures = [var.repositories]
}

run "repository_twice" {
  command = plan
  module { source = "./modules/rollout" }
  variables { repositories = { api = {}, API = {} } }
  expect_failures = [var.repositories]
}

run "misspelt_setting" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { enable = false }
    repositories = { api = { enable = false } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "interval" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { interval = "7 fortnights" }
    repositories = { api = { interval = "7 fortnights" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "negative_interval" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { interval = -1 }
    repositories = { api = { interval = -1 } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "cron_out_of_range" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { cron = "H 24 * * *" }
    repositories = { api = { cron = "H 24 * * *" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "cron_too_often" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { cron = "* * * * *" }
    repositories = { api = { cron = "* * * * *" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "scope" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { scope = "a/../b" }
    repositories = { api = { scope = "a/../b" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "file_name" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { file_name = "ci/audit.yml" }
    repositories = { api = { file_name = "ci/audit.yml" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "inputs" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { inputs = { paths = ["a"] } }
    repositories = { api = { inputs = { paths = ["a"] } } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "pool" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { pool = "a b" }
    repositories = { api = { pool = "a b" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "cost" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { cost = "2,50" }
    repositories = { api = { cost = 100000.5 } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "delivery" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { delivery = "push" }
    repositories = { api = { delivery = "push" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "enabled" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { enabled = "no" }
    repositories = { api = { enabled = "no" } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "owners_set_interval" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    defaults     = { owners_set_interval = 1 }
    repositories = { api = { owners_set_interval = 1 } }
  }
  expect_failures = [var.defaults, var.repositories]
}

run "unknown_pool" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    pool_names   = ["llm"]
    repositories = { api = { pool = "gpu" } }
  }
  expect_failures = [data.github_repository.target]
}

run "input_that_the_rollout_passes" {
  command = plan
  module { source = "./modules/rollout" }
  variables { defaults = { inputs = { Interval = "1d" } } }
  expect_failures = [data.github_repository.target]
}

run "scope_too_long" {
  command = plan
  module { source = "./modules/rollout" }
  variables { defaults = { scope = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" } }
  expect_failures = [data.github_repository.target]
}

run "caller_over_the_reusable_workflow" {
  command = plan
  module { source = "./modules/rollout" }
  variables { workflow = "acme/api/.github/workflows/audit.yml@v1" }
  expect_failures = [data.github_repository.target]
}

run "archived_repository" {
  command = plan
  module { source = "./modules/rollout" }
  override_data {
    target = data.github_repository.target
    values = { full_name = "acme/api", archived = true }
  }
  expect_failures = [data.github_repository.target]
}

run "secrets_not_chosen" {
  command = plan
  module { source = "./modules/rollout" }
  variables { secrets = null }
  expect_failures = [var.secrets]
}

run "every_secret_and_one_more" {
  command = plan
  module { source = "./modules/rollout" }
  variables { secrets = ["*", "KEY"] }
  expect_failures = [var.secrets]
}
