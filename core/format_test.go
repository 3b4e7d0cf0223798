package core

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// fill gives every exported field under value a value of its own.
func fill(value reflect.Value, next *int64) {
	*next++
	switch value.Kind() {
	case reflect.Struct:
		if value.Type() == reflect.TypeFor[time.Time]() {
			value.Set(reflect.ValueOf(time.Unix(*next, *next).UTC()))
			return
		}
		for field, part := range value.Fields() {
			if field.IsExported() {
				fill(part, next)
			}
		}
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fill(value.Elem(), next)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fill(value.Index(0), next)
		fill(value.Index(1), next)
	case reflect.Map:
		key, item := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
		fill(key, next)
		fill(item, next)
		value.Set(reflect.MakeMap(value.Type()))
		value.SetMapIndex(key, item)
	case reflect.String:
		value.SetString(fmt.Sprint("text ", *next%50))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Uint8:
		value.SetUint(uint64(*next%255 + 1))
	default:
		value.SetInt(*next * *next)
	}
}

func filledWorkflow() *Workflow {
	w := &Workflow{}
	fill(reflect.ValueOf(w).Elem(), new(int64))
	return w
}

func TestEveryFieldOfTheStateIsStored(t *testing.T) {
	got, err := workflowOf(filledWorkflow().fields())
	if diff := cmp.Diff(filledWorkflow(), got, cmpopts.IgnoreUnexported(Workflow{})); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	for _, fields := range [][]byte{filledWorkflow().fields(), []byte(noise("large", 2*largestPlain))} {
		record, _ := pack(fields)
		for i := range record {
			damaged := bytes.Clone(record)
			damaged[i] ^= 0x11
			if got, err := unpack(damaged); err == nil && !bytes.Equal(got, fields) {
				t.Fatalf("a change to byte %d of %d went unnoticed", i, len(record))
			}
		}
		if got, err := unpack(record); err != nil || !bytes.Equal(got, fields) {
			t.Errorf("a sound record of %d bytes gave %v", len(record), err)
		}
	}
}

// Whatever opens can be asked, described and stored again.
func FuzzRecord(f *testing.F) {
	f.Add(filledWorkflow().fields())
	f.Fuzz(func(t *testing.T, data []byte) {
		now := time.Unix(1000, 0)
		_, _ = DecodeWorkflow(data, now)
		record, _ := pack(data)
		w, err := DecodeWorkflow(record, now)
		if err != nil {
			return
		}
		w.Statuses(nil, now)
		ask := askFor("audit", "schedule", "")
		if w.Gated() {
			ask.Gate = w.Gates[0].Gate
			for scope := range w.Gates[0].Clocks {
				ask.Candidates = []Candidate{{Scope: scope}}
			}
		}
		w.Ask(ask, now).Decide()
		if record, err = w.Encode(now); err != nil {
			t.Fatal(err)
		}
		if again, err := workflowOf(must(unpack(record))); err != nil || !bytes.Equal(again.fields(), w.fields()) {
			t.Errorf("it did not survive being stored: %v", err)
		}
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
