package memory_test

import (
	"testing"

	"duegate/internal/store"
	"duegate/internal/store/memory"
	"duegate/internal/testkit/storetest"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return memory.New() })
}
