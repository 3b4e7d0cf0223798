package core

import (
	"math"
	"strings"
	"testing"
	"time"
)

func TestARecordThatTheRulesCannotWorkOnIsDamaged(t *testing.T) {
	sound := must(pack(fieldsOf(&Workflow{File: "audit.yml"})))
	withClock := func(c *clock) []byte {
		return must(pack(fieldsOf(&Workflow{Gates: []*gateState{{Clocks: map[string]*clock{"": c}}}})))
	}
	for name, record := range map[string][]byte{
		"no header":          sound[:headerSize-1],
		"an unknown packing": append([]byte{sound[0] | 1<<7}, sound[1:]...),
		"a wrong checksum":   append([]byte{sound[0], ^sound[1]}, sound[2:]...),
		"no gate":            must(pack(fieldsOf(&Workflow{Gates: []*gateState{nil}}))),
		"no clock":           withClock(nil),
		"too few retries":    withClock(&clock{Policy: Policy{Retry: &Retry{Max: -1}}}),
		"too many retries":   withClock(&clock{Policy: Policy{Retry: &Retry{Max: math.MaxInt}}}),
	} {
		if _, err := DecodeWorkflow(record, time.Unix(1000, 0)); err == nil || !strings.Contains(err.Error(), "damaged") ||
			strings.Contains(err.Error(), "checksum") != strings.Contains(name, "checksum") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestOnlyALargeRecordIsCompressed(t *testing.T) {
	small, large := must(pack(make([]byte, largestPlain))), must(pack(make([]byte, largestPlain+1)))
	if len(small) != headerSize+largestPlain || len(large) > largestPlain/10 {
		t.Errorf("they take %d and %d bytes", len(small), len(large))
	}
}
