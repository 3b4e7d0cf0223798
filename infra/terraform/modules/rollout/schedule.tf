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

  # A daily tick cannot serve an interval of less than a day.
  cron_fields = {
    for name, settings in local.settings : name => split(" ", coalesce(
      settings.cron,
      local.interval_hours[name] > 0 && local.interval_hours[name] < 24 ? "H * * * *" : "H H * * *",
    ))
  }

  hashes = { for name in keys(local.settings) : name => parseint(substr(sha256(lower("${name}/${local.name}")), 0, 8), 16) }

  schedules = {
    for name, fields in local.cron_fields : name => join(" ", concat(
      [
        # Minutes 5 to 54: GitHub delays and drops most ticks at the top of the hour.
        fields[0] == "H" ? 5 + local.hashes[name] % 50 : fields[0],
        fields[1] == "H" ? floor(local.hashes[name] / 50) % 24 : (
          startswith(fields[1], "H/") ? "${floor(local.hashes[name] / 50) % substr(fields[1], 2, -1)}-23/${substr(fields[1], 2, -1)}" : fields[1]
        ),
      ],
      slice(fields, 2, 5),
    ))
  }
}
