// The record function takes GitHub's webhooks, and runs the hourly sweep.
package main

import (
	"duegate/internal/config"
	"duegate/internal/server/serverless"
)

func main() { serverless.Main(config.Record) }
