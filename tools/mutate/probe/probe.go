// Package probe is what the mutation tool compiles into its copies of the rules and their tests. Nothing else imports it.
package probe

import (
	"fmt"
	"os"
	"runtime/metrics"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// Variable holds the number of the clause to remove, from 1. Without it nothing is removed, and each test reports
// the clauses whose removal it could notice.
const Variable = "DUEGATE_MUTANT"

// Budget holds the processor time after which a mutant is taken to be looping, and exits with the code Looping.
const (
	Budget  = "DUEGATE_MUTANT_BUDGET"
	Looping = 97
)

// The lines of that report.
const (
	Reached = "probe: reached %d in %q\n"
	Took    = "probe: took %d in %q\n"
)

var (
	removed, _ = strconv.Atoi(os.Getenv(Variable))

	mu       sync.Mutex
	test     string
	reported = map[int]bool{}
)

func init() { go stopRunaway() }

// stopRunaway ends a mutant that loops. One that allocates as it does would fill the machine long before its budget is spent.
func stopRunaway() {
	const mostBytes = 1 << 30
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	budget, err := time.ParseDuration(os.Getenv(Budget))
	for range time.Tick(100 * time.Millisecond) {
		if err == nil && processorTime() > budget {
			os.Exit(Looping)
		}
		if metrics.Read(heap); heap[0].Value.Uint64() > mostBytes {
			panic("the mutant takes too much memory")
		}
	}
}

// Removed tells whether the clause is the one that this process goes without.
func Removed(clause int) bool { return clause == removed }

// Saw passes a clause's value on. A test can miss the clause only if the value differs from what would replace it.
func Saw(clause int, replacement, value bool) bool {
	if removed != 0 || value == replacement {
		return value
	}
	mu.Lock()
	defer mu.Unlock()
	if !reported[clause] {
		reported[clause] = true
		fmt.Printf(Reached, clause, test)
	}
	return value
}

// Tag stands for the tag of a switch whose cases have been turned into comparisons.
func Tag(any) bool { return true }

// Enter credits what is reached to a test, until the function that it returns is called.
func Enter(name string) (leave func()) {
	began, outer := processorTime(), credit(name)
	return func() {
		credit(outer)
		fmt.Printf(Took, processorTime()-began, name)
	}
}

// processorTime ranks the tests the same on a busy machine as on an idle one.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only for a bad argument.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func credit(name string) (before string) {
	mu.Lock()
	defer mu.Unlock()
	before, test = test, name
	clear(reported)
	return before
}
