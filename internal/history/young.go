package history

import (
	"context"
	"errors"
	"time"
)

// youngLadder has the waits for a new token, which come to 15 seconds.
var youngLadder = []time.Duration{
	time.Second / 2, time.Second / 2, time.Second, time.Second, 2 * time.Second, 2 * time.Second, 2 * time.Second, 3 * time.Second, 3 * time.Second,
}

// TooYoung tells whether a refusal may pass once its token is some seconds older.
func TooYoung(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.YoungToken
}

// WhileYoung repeats a request for as long as its token is too young, and the context leaves time for an answer.
func WhileYoung(ctx context.Context, sleep func(context.Context, time.Duration) error, try func() error) error {
	const timeToAnswer = time.Second
	err := try()
	for _, wait := range youngLadder {
		deadline, bounded := ctx.Deadline()
		if !TooYoung(err) || bounded && time.Until(deadline) < wait+timeToAnswer || sleep(ctx, wait) != nil {
			break
		}
		err = try()
	}
	return err
}
