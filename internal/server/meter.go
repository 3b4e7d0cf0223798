package server

import (
	"time"

	"duegate/core"
)

// Meter counts what the service does, for serve's metrics. The Lambdas have none, and put their counts in the log.
type Meter interface {
	// Served has no route for a path that is none of the service's.
	Served(route string, status int, degraded bool, took time.Duration)
	Answered(code core.Code)
	// CalledGitHub has the status zero where no reply came.
	CalledGitHub(status int)
	Swept(clocks map[core.Health]int, unreadable, unsent int)
	Timed(starts, faults int)
}
