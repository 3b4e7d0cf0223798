# When each caller ticks. `H` becomes a number that depends only on the repository's and the job's names, so a fleet
# is spread over the day and no cron moves when another repository is added.

locals {
  unit_hours = { s = 1 / 3600, m = 1 / 60, h = 1, d = 24, w = 168, mo = 720 }

  # A bare number is days, and `hourly` is one of the unit that it starts with.
  interval_hours = {
    for name, settings in local.settings : name => sum([
      for part in regexall("(${local.number}) ?(mo|[a-z]?)", replace(lower(settings.interval), "/^([hdwm])/", "1$${1}")) :
      part[0] * lookup(local.unit_hours, part[1], 24)
    ])
  }

  hashes = { for name in keys(local.settings) : name => parseint(substr(sha256(lower("${name}/${local.name}")), 0, 8), 16) }

  # Where the service keeps the cron, GitHub's is a weekly backstop. Otherwise, a daily tick cannot serve a shorter interval.
  usual_crons = {
    for name, settings in local.settings : name => (
      settings.start_cron != "" ? "H H * * ${floor(local.hashes[name] / 1200) % 7}" :
      local.interval_hours[name] > 0 && local.interval_hours[name] < 24 ? "H * * * *" : "H H * * *"
    )
  }

  # By repository and setting: the time zone if there is one, the minute, the hour and the rest.
  cron_parts = {
    for name, settings in local.settings : name => {
      for setting, cron in { cron = coalesce(settings.cron, local.usual_crons[name]), start_cron = settings.start_cron } :
      setting => regex("^(?P<zone>CRON_TZ=\\S+ |)(?P<minute>\\S+) (?P<hour>\\S+) (?P<rest>.*)$", cron) if cron != ""
    }
  }

  crons = {
    for name, settings in local.cron_parts : name => {
      for setting, cron in settings : setting => format("%s%s %s %s",
        cron.zone,
        # Minutes 5 to 54: GitHub delays and drops most ticks at the top of the hour.
        cron.minute == "H" ? 5 + local.hashes[name] % 50 : cron.minute,
        cron.hour == "H" ? floor(local.hashes[name] / 50) % 24 : (
          startswith(cron.hour, "H/") ? "${floor(local.hashes[name] / 50) % substr(cron.hour, 2, -1)}-23/${substr(cron.hour, 2, -1)}" : cron.hour
        ),
        cron.rest,
      )
    }
  }

  schedules    = { for name, crons in local.crons : name => crons.cron }
  start_inputs = { for name, crons in local.crons : name => { for setting, cron in crons : "start-cron" => cron if setting == "start_cron" } }
}
