// Duegate-action is the program behind action.yml. The launcher in action/ starts it with the argument main or post.
package main

import (
	"context"
	"os"
	"time"

	"duegate/internal/action"
	"duegate/internal/wait"
)

func main() {
	step := action.Step{Env: os.Getenv, Log: os.Stdout, Now: time.Now, Sleep: wait.Sleep}
	run := step.Main
	if len(os.Args) > 1 && os.Args[1] == "post" {
		run = step.Post
	}
	if passed := run(context.Background()); !passed {
		os.Exit(1)
	}
}
