// The record function takes GitHub's webhooks, and runs the hourly sweep and the timer.
package main

import (
	"duegate/internal/config"
	"duegate/internal/server/serverless"
)

func main() { serverless.Main(config.Record) }
