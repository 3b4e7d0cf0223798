// The console function serves people. It has no App key, and answers no workflow.
package main

import (
	"duegate/internal/config"
	"duegate/internal/console"
	"duegate/internal/server/serverless"
)

func main() { serverless.MainBehind(config.Console, console.Beside) }
