# What a repository's settings may be, and what they are once the defaults are applied.

locals {
  # Each rule is a pattern for the setting's JSON, so it checks the type too.
  rules = {
    job              = local.patterns
    step             = local.patterns
    interval         = local.duration
    failure_interval = local.duration
    failure_limit = {
      json = "\"?([1-9]|1[0-9]|20)\"?"
      says = "must be a whole number from 1 to 20"
    }
    cost = {
      json = "\"?[$]?([0-9]{1,5}(\\.[0-9]+)?|100000(\\.0+)?)\"?"
      says = "must be dollars from 0 to 100000, with no comma, such as 2.5"
    }
    baseline = {
      json = "${local.duration.json}|\"(${local.cron.minute}) (${local.cron.hour}) (${local.cron.day}) (?i:${local.cron.month}) (?i:${local.cron.weekday})\""
      says = "must be how often the work ran before it had a gate: a duration such as \"7d\", or a cron with no H"
    }
    gated_events = {
      json = "\\[(\"[a-z_]+\",)*\"schedule\"(,\"[a-z_]+\")*\\]"
      says = "must be a list of GitHub's events that holds \"schedule\", or every tick would run the work"
    }
    counted_events = {
      json = "\\[\"[a-z_]+\"(,\"[a-z_]+\")*\\]"
      says = "must be a list of one or more of GitHub's events, such as [\"workflow_dispatch\"]"
    }
    cron = {
      json = "\"${local.whole_cron}\""
      says = "must be five cron fields, such as \"H H * * 1-5\", that fire at most every five minutes; H may stand for the minute, and H, H/2, H/3, H/4, H/6, H/8 or H/12 for the hour"
    }
    start_cron = {
      json = "\"((CRON_TZ=[A-Za-z][\\w+/-]* )?${local.whole_cron})?\""
      says = "must be a cron as the setting `cron` takes it, perhaps after a time zone such as \"CRON_TZ=Europe/Berlin \", or \"\" for none"
    }
    scope = {
      json = "\"((\\./)?(${local.path_part}/)*${local.path_part}/?)?\""
      says = "must be a relative path of letters, digits, `.`, `_` and `-`, with no `.` or `..` part"
    }
    file_name = {
      json = "\"[\\w.-]{1,100}\\.ya?ml\""
      says = "must be a file's name that ends with .yml or .yaml, without a folder"
    }
    inputs = {
      json = "\\{(\"[A-Za-z_][\\w-]*\":(\"([^\"\\\\]|\\\\.)*\"|-?${local.number}|true|false),?)*\\}"
      says = "must map input names to strings, numbers or booleans"
    }
    pool = {
      json = "\"[\\w.-]{0,64}\""
      says = "must be the name of one of the service's pools, or \"\" for none"
    }
    delivery = {
      json = "\"(commit|pull_request|variables_only)\""
      says = "must be \"commit\", \"pull_request\" or \"variables_only\""
    }
    enabled             = { json = "true|false", says = "must be true or false" }
    owners_set_interval = { json = "true|false", says = "must be true or false" }
  }
  no_such_setting = "is not a setting. These are: ${join(", ", keys(local.rules))}"

  duration = {
    json = "${local.number}|\"(?i:${local.number}|hourly|daily|weekly|monthly|(${local.number} ?${local.unit} ?)+)\""
    says = "must be a number of days or a duration, such as 7, \"36h\" or \"2w\""
  }
  patterns = {
    json = "${local.pattern}|\\[${local.pattern}(,${local.pattern}){0,49}\\]"
    says = "must be a pattern, or a list of 1 to 50, each on one line and not blank"
  }
  # Any character of a JSON string but a space, or an escape such as that of a line's end.
  visible   = "([^\"\\\\ ]|\\\\[\"\\\\u])"
  pattern   = "\" *${local.visible}( |${local.visible})*\""
  number    = "[0-9]+(?:\\.[0-9]+)?"
  unit      = "(s|m|h|d|w|mo|(sec|second|min|minute|hr|hour|day|wk|week|month)s?)"
  path_part = "([\\w.-]*[\\w-][\\w.-]*|\\.{3,})"

  cron_values = {
    hour    = "([01]?[0-9]|2[0-3])"
    day     = "(0?[1-9]|[12][0-9]|3[01])"
    month   = "(0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
    weekday = "([0-6]|sun|mon|tue|wed|thu|fri|sat)"
  }
  cron_terms = merge(
    { for field, value in local.cron_values : field => "(\\*|${value}(-${value})?)(/[1-9][0-9]?)?" },
    { minute = "([0-5]?[0-9]|(\\*|[0-5]?[0-9](-[0-5]?[0-9])?)/([5-9]|[1-5][0-9]))" },
  )
  cron = { for field, term in local.cron_terms : field => "${term}(,${term})*" }

  whole_cron = "(H|${local.cron.minute}) (H|H/(2|3|4|6|8|12)|${local.cron.hour}) (${local.cron.day}) (?i:${local.cron.month}) (?i:${local.cron.weekday})"
}

locals {
  workflow_file = basename(split("@", var.workflow)[0])
  workflow_stem = replace(local.workflow_file, "/\\.ya?ml$/", "")
  name          = coalesce(var.name, local.workflow_stem)

  defaults = merge(
    {
      interval            = "7d"
      cron                = null
      start_cron          = ""
      scope               = ""
      file_name           = "${local.name}.yml"
      inputs              = {}
      enabled             = true
      pool                = ""
      delivery            = "pull_request"
      owners_set_interval = false
      job                 = null
      step                = null
      gated_events        = null
      counted_events      = null
      failure_interval    = null
      failure_limit       = null
      cost                = null
      baseline            = null
    },
    { for key, value in var.defaults : key => value if value != null },
  )

  given = {
    for name, overrides in var.repositories :
    name => merge(local.defaults, { for key, value in overrides : key => value if value != null })
  }

  settings = {
    for name, given in local.given : name => merge(given, {
      interval = tostring(given.interval)
      inputs   = merge(local.defaults.inputs, given.inputs)
      path     = ".github/workflows/${given.file_name}"
      # Only those that are set: a run cannot start if its caller passes an input that the reusable workflow lacks.
      policy = {
        for input, value in {
          job              = try(join("\n", flatten([given.job])), null)
          step             = try(join("\n", flatten([given.step])), null)
          gated-events     = try(join(",", given.gated_events), null)
          counted-events   = try(join(",", given.counted_events), null)
          failure-interval = tostring(given.failure_interval)
          failure-limit    = tostring(given.failure_limit)
          cost             = tostring(given.cost)
          baseline         = tostring(given.baseline)
        } : input => value if value != null
      }
      # As the service spells it, so that the job's `(scoped: S)` marker matches.
      scope = trimsuffix(trimprefix(given.scope, "./"), "/")
    })
  }
}
