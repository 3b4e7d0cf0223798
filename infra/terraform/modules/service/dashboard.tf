locals {
  region = split(":", aws_dynamodb_table.state.arn)[3]

  clock_metrics = [
    for health in ["Silent", "Miswired", "Declined", "Overdue", "Failing", "Paused", "Retired", "Ok"] :
    [local.namespace, "Clocks${health}", "FunctionName", local.function_names.record, { label = lower(health) }]
  ]

  start_graphs = [
    for graph in [{
      title   = "The timer's minutes, starts and faults", stat = "Sum", period = 300
      metrics = [for metric in ["TimerRuns", "Starts", "StartFaults"] : [local.namespace, metric, "FunctionName", local.function_names.record]]
    }] : graph if var.starts
  ]

  graphs = [
    { title = "Clocks by health", stat = "Maximum", period = 3600, metrics = local.clock_metrics },
    {
      title   = "Finished sweeps, and notices not sent", stat = "Sum", period = 3600
      metrics = [for metric in ["Sweeps", "NoticesUnsent"] : [local.namespace, metric, "FunctionName", local.function_names.record]]
    },
    {
      title   = "Requests", stat = "Sum", period = 300
      metrics = [for metric in ["Count", "4xx", "5xx"] : ["AWS/ApiGateway", metric, "ApiId", aws_apigatewayv2_api.api.id]]
    },
    {
      title = "Faults", stat = "Sum", period = 300
      metrics = [
        for name, alarm in local.request_alarms :
        [alarm.namespace, alarm.metric, one(keys(alarm.dimensions)), one(values(alarm.dimensions)), { label = name }]
      ]
    },
    {
      title   = "Duration, 99th percentile", stat = "p99", period = 300
      metrics = [for name in local.function_names : ["AWS/Lambda", "Duration", "FunctionName", name]]
    },
    {
      title = "Table capacity used", stat = "Sum", period = 300
      metrics = [
        for use in ["Read", "Write"] : ["AWS/DynamoDB", "Consumed${use}CapacityUnits", "TableName", aws_dynamodb_table.state.name]
      ]
    },
  ]

  clocks_now = {
    type = "metric", width = 24, height = 3
    properties = {
      title   = "Clocks at the last sweep", view = "singleValue", region = local.region
      stat    = "Maximum", period = 3600
      metrics = local.clock_metrics
    }
  }
}

resource "aws_cloudwatch_dashboard" "service" {
  count = var.create_dashboard ? 1 : 0

  # Dashboards are global, and a second of the same name would silently replace the first.
  dashboard_name = "${var.name}-${local.region}"

  dashboard_body = jsonencode({
    start = "-P3D"
    widgets = concat([local.clocks_now], [
      for graph in concat(local.graphs, local.start_graphs) :
      { type = "metric", width = 12, height = 6, properties = merge(graph, { view = "timeSeries", region = local.region }) }
    ])
  })
}
