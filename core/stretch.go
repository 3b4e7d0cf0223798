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
	if last := list.Newest(c.Answers, 1); len(last) == 0 || last[0].Code != d.Code || d.Code == Paused && !pause.gave(last[0].Reason) {
		c.Answers = append(c.Answers, stretch{Code: d.Code, FirstAt: now})
	}
	s := &c.Answers[len(c.Answers)-1]
	s.Reason, s.LastAt, s.Count, s.Run = d.Reason, max(s.LastAt, now), s.Count+1, run
}

// stretches are newest first.
func (c *clock) stretches() (all []Stretch) {
	for _, s := range slices.Backward(c.Answers) {
		all = append(all, Stretch{s.Code, s.Code.runs(), s.Reason, s.FirstAt.time(), s.LastAt.time(), s.Count, s.Run})
	}
	return all
}
