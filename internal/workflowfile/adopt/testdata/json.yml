{
  "on": {"schedule": [{"cron": "17 3 * * *"}]},
  "jobs": {
    "soak": {
      "runs-on": "ubuntu-latest",
      "steps": [{"run": "./soak"}]
    }
  }
}
