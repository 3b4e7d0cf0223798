package core

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"duegate/core/evidence"
	"duegate/core/money"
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
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("cbor") != "-" {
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
	case reflect.Uint8, reflect.Uint64:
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
	got, err := decode(must(pack(fieldsOf(filledWorkflow()))))
	if diff := cmp.Diff(filledWorkflow(), got, cmp.AllowUnexported(clock{}), cmpopts.IgnoreUnexported(Workflow{}, outcome{}, money.Journal{})); err != nil || diff != "" {
		t.Errorf("%v %s", err, diff)
	}
}

func fieldsOf(w *Workflow) []byte { return must(encoding.Marshal(w)) }

// A field without a number would be stored under its name, and lost when it is renamed.
func TestEveryFieldIsKeyedByANumber(t *testing.T) {
	var record any
	must(0, decoding.Unmarshal(fieldsOf(filledWorkflow()), &record))
	var walk func(value any)
	walk = func(value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				walk(item)
			}
		case map[any]any:
			for key, item := range value {
				if name, isText := key.(string); isText && !strings.HasPrefix(name, "text ") {
					t.Errorf("the field %s has no number", name)
				}
				walk(item)
			}
		}
	}
	walk(record)
}

func TestWhatIsWrittenCanBeRead(t *testing.T) {
	const overTheLibrarysDefault = 140_000
	g := &gateState{Gate: evidence.Gate{Job: "not UTF-8: \xff"}}
	for id := range int64(overTheLibrarysDefault) {
		g.Runs = append(g.Runs, runNote{ID: id + 1})
	}
	got, err := decode(must(pack(fieldsOf(&Workflow{Gates: []*gateState{g}}))))
	if err != nil || got.Gates[0].Job != g.Job || len(got.Gates[0].Runs) != len(g.Runs) {
		t.Errorf("it did not come back whole: %v", err)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	for _, fields := range [][]byte{fieldsOf(filledWorkflow()), []byte(noise("large", 2*largestPlain))} {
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
	f.Add(fieldsOf(filledWorkflow()))
	f.Fuzz(func(t *testing.T, data []byte) {
		now := time.Unix(1000, 0)
		_, _ = DecodeWorkflow(data, now)
		record, _ := pack(data)
		_, _ = DecodeWorkflow(append([]byte{record[0] &^ tagged}, record[1:]...), now)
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
		if again, err := decode(record); err != nil || !bytes.Equal(fieldsOf(again), fieldsOf(w)) {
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
