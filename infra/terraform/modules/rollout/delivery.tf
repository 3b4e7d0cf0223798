# How the caller workflow reaches the default branch: by a commit, or by a pull request.

locals {
  commit_message = "Manage the ${local.name} workflow with Terraform"
}

resource "github_repository_file" "committed" {
  for_each = { for name, settings in local.settings : name => settings if settings.delivery == "commit" }

  repository     = each.key
  file           = each.value.path
  content        = local.workflows[each.key]
  commit_message = local.commit_message
  # Run history belongs to a file's name, so taking over an existing workflow keeps its cadence.
  overwrite_on_create = true

  depends_on = [github_actions_variable.setting]
}

data "github_repository_file" "on_default_branch" {
  for_each = { for name, settings in local.settings : name => settings if settings.delivery == "pull_request" }

  repository = each.key
  branch     = data.github_repository.target[each.key].default_branch
  file       = each.value.path
}

locals {
  # A proposal exists only while the default branch differs. Once it is merged, there is nothing left to recreate.
  proposals = {
    for name, file in data.github_repository_file.on_default_branch : name => local.workflows[name]
    if try(replace(file.content, "\r\n", "\n"), "") != local.workflows[name]
  }

  branch_names = {
    for name, content in local.proposals :
    name => "duegate/${local.name}-${substr(sha256("${local.settings[name].path}\n${content}"), 0, 12)}"
  }
}

resource "terraform_data" "branch_name" {
  for_each = local.proposals

  input = local.branch_names[each.key]
}

resource "github_branch" "proposal" {
  for_each = local.proposals

  repository    = each.key
  branch        = local.branch_names[each.key]
  source_branch = data.github_repository.target[each.key].default_branch

  # From 6.9 the provider would rename the branch in place, and GitHub closes a pull request whose branch is renamed.
  lifecycle {
    replace_triggered_by = [terraform_data.branch_name[each.key]]
  }

  # Leaving `commit` deletes the committed file. A branch cut before that would conflict.
  depends_on = [github_repository_file.committed]
}

resource "github_repository_file" "proposal" {
  for_each = local.proposals

  repository          = each.key
  branch              = github_branch.proposal[each.key].branch
  file                = local.settings[each.key].path
  content             = each.value
  commit_message      = local.commit_message
  overwrite_on_create = true
}

resource "github_repository_pull_request" "proposal" {
  for_each = local.proposals

  base_repository = each.key
  base_ref        = data.github_repository.target[each.key].default_branch
  # `ref` is unknown whenever the branch is made again, so a pull request that closed with its branch is replaced too.
  head_ref = trimprefix(github_branch.proposal[each.key].ref, "refs/heads/")
  title    = "Run ${local.name} when it is due"
  body     = <<-EOT
    `${local.settings[each.key].path}` ticks on `${local.schedules[each.key]}` (UTC) and calls `${var.workflow}`, whose gate lets the work run once an interval. Starting it by hand runs the work at once.

    The repository's Actions variables `${local.variable_names.interval}` and `${local.variable_names.enabled}` hold the interval and the switch. Terraform opened this pull request, and replaces it if the file changes before the merge.
  EOT

  depends_on = [github_repository_file.proposal, github_actions_variable.setting]
}
