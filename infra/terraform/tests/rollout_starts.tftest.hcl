# The rollout's start_cron.

mock_provider "github" {
  mock_data "github_repository" {
    defaults = { full_name = "acme/api", default_branch = "trunk", archived = false }
  }
}

variables {
  secrets = []
}

run "rollout_keeps_a_weekly_backstop" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url      = "https://gate.example.com"
    workflow = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    defaults = { start_cron = "H * * * *" }
    repositories = {
      api    = {}
      berlin = { start_cron = "CRON_TZ=Europe/Berlin 30 H/6 * * 1-5", cron = "5 4 * * 0" }
      plain  = { start_cron = "" }
    }
  }

  assert {
    condition     = can(regex("^[0-9]+ \\* \\* \\* \\*$", yamldecode(output.workflows.api.content).jobs.call.with.start-cron)) && can(regex("^[0-9]+ [0-9]+ \\* \\* [0-6]$", output.schedules.api))
    error_message = "The service must get the spread cron, and GitHub a weekly one."
  }

  assert {
    condition     = can(regex("^CRON_TZ=Europe/Berlin 30 [0-5]-23/6 \\* \\* 1-5$", yamldecode(output.workflows.berlin.content).jobs.call.with.start-cron)) && output.schedules.berlin == "5 4 * * 0"
    error_message = "A time zone and a backstop of one's own must be kept."
  }

  assert {
    condition     = !strcontains(output.workflows.plain.content, "start-cron") && endswith(output.schedules.plain, "* * *")
    error_message = "A blank start_cron must leave the default one, and tick daily."
  }
}

run "rollout_to_a_service_that_does_not_start" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url          = "https://gate.example.com"
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    starts       = false
    repositories = { api = { start_cron = "H * * * *" } }
  }
  expect_failures = [data.github_repository.target]
}

run "start_cron_too_often" {
  command = plan
  module { source = "./modules/rollout" }
  variables {
    url          = "https://gate.example.com"
    workflow     = "acme/workflows/.github/workflows/audit.yml@v1.0.0"
    repositories = { api = { start_cron = "* * * * *" } }
  }
  expect_failures = [var.repositories]
}
