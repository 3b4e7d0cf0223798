package core

import (
	"slices"
	"time"

	"duegate/core/internal/list"
)

// stretch is a row of answers with one code, and under one pause. Its Reason and Run are those of the newest.
type stretch struct {
	Code    Code   `cbor:"1,keyasint,omitzero"`
	Reason  string `cbor:"2,keyasint,omitzero"`
	FirstAt stamp  `cbor:"3,keyasint,omitzero"`
	LastAt  stamp  `cbor:"4,keyasint,omitzero"`
	Count   int    `cbor:"5,keyasint,omitzero"`
	Run     int64  `cbor:"6,keyasint,omitzero"`
}

// Stretch is a row of answers with one code, with the reason and the run of its newest.
type Stretch struct {
	Code      Code      `json:"code"`
	ShouldRun bool      `json:"should_run"`
	Reason    string    `json:"reason"`
	FirstAt   time.Time `json:"first_at"`
	LastAt    time.Time `json:"last_at"`
	Count     int       `json:"count"`
	RunID     int64     `json:"run_id"`
}

func (c *clock) noteAnswer(d Decision, pause *Pause, run int64, now stamp) {
	c.Answers = withAnswer(c.Answers, d, pause, run, now)
}

// noteHeldStart remembers a start that was not sent, since no run will ask and so leave a trace of it.
func (w *Workflow) noteHeldStart(pause *Pause, now time.Time) {
	const kept = 3
	w.HeldStarts = list.Newest(withAnswer(w.HeldStarts, Decision{Code: Paused, Reason: pause.Sentence()}, pause, 0, stampOf(now)), kept)
}

func withAnswer(stretches []stretch, d Decision, pause *Pause, run int64, now stamp) []stretch {
	if last := list.Newest(stretches, 1); len(last) == 0 || last[0].Code != d.Code || d.Code == Paused && !pause.gave(last[0].Reason) {
		stretches = append(stretches, stretch{Code: d.Code, FirstAt: now})
	}
	s := &stretches[len(stretches)-1]
	s.Reason, s.LastAt, s.Count, s.Run = d.Reason, max(s.LastAt, now), s.Count+1, run
	return stretches
}

func newestFirst(stretches []stretch) (all []Stretch) {
	for _, s := range slices.Backward(stretches) {
		all = append(all, Stretch{s.Code, s.Code.runs(), s.Reason, s.FirstAt.time(), s.LastAt.time(), s.Count, s.Run})
	}
	return all
}
