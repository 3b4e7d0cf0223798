// Package rules has a clause of each kind, for the mutation tool's test.
package rules

func due(age int, forced, paused bool) bool {
	return (age >= 7 || forced) && !paused
}

func fee(kind string) int {
	switch kind {
	case "linux", "slim":
		return 1
	}
	return 10
}

func halvings(n int) (count int) {
	for {
		if n <= 1 {
			return count
		}
		n, count = n/2, count+1
	}
}
