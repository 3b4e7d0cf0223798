// The decide function answers workflows.
package main

import (
	"duegate/internal/config"
	"duegate/internal/server/serverless"
)

func main() { serverless.Main(config.Decide) }
