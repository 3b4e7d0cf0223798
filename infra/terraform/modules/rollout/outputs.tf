output "workflows" {
  description = "By repository, the caller workflow's `path` and `content`. Under `variables_only`, this is the file to add yourself."
  value       = { for name, content in local.workflows : name => { path = local.settings[name].path, content = content } }
}

output "schedules" {
  description = "By repository, the cron on which GitHub ticks its caller, in UTC. With a start_cron, that is the backstop."
  value       = local.schedules
}

output "expected_gates" {
  description = "The gates that should be asking, for `duegate doctor --expected`. Disabled repositories are left out."
  value = [
    for name, settings in local.settings :
    { repository = data.github_repository.target[name].full_name, workflow = settings.file_name, scope = settings.scope }
    if settings.enabled
  ]
}

output "pull_requests" {
  description = "By repository, the `url` and `state` of the pull request that still has to be merged. One that is `closed` was turned down."
  value = {
    for name, proposal in github_repository_pull_request.proposal :
    name => { url = "${data.github_repository.target[name].html_url}/pull/${proposal.number}", state = proposal.state }
  }
}
