package server

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// ordinaryBody is more than any real delivery, and than any request but a long select.
	ordinaryBody = 64 << 10
	// longestWait for room leaves a request most of its time. With too little, its look would fail open and start jobs.
	longestWait = 5 * time.Second
)

// bodyLimit bounds one body, and the large ones that the process holds at once.
type bodyLimit struct {
	bytes int64
	room  *semaphore.Weighted
}

// Anyone can send a delivery, so those have room of their own.
var (
	requestLimit  = bodyLimit{1 << 20, semaphore.NewWeighted(4 << 20)}
	deliveryLimit = bodyLimit{5 << 20, semaphore.NewWeighted(5 << 20)}
)

func (l bodyLimit) exceeded() error {
	return refuse(http.StatusRequestEntityTooLarge, "too_large", fmt.Sprintf("the body is over %d MiB", l.bytes>>20))
}

func (x *exchange) body(ctx context.Context, limit bodyLimit) ([]byte, error) {
	size := x.request.ContentLength
	if size > limit.bytes {
		return nil, limit.exceeded()
	}
	var body bytes.Buffer
	_, err := body.ReadFrom(io.LimitReader(x.request.Body, ordinaryBody))
	if err == nil && body.Len() == ordinaryBody {
		if size < 0 {
			size = limit.bytes
		}
		ctx, cancel := context.WithTimeout(ctx, longestWait)
		defer cancel()
		if err := limit.room.Acquire(ctx, size); err != nil {
			// A caller that is still sending would see a broken connection instead of the answer.
			_, _ = io.CopyN(io.Discard, x.request.Body, limit.bytes)
			return nil, refuse(http.StatusServiceUnavailable, "busy", "too many large requests are in hand: try again")
		}
		x.release = func() { limit.room.Release(size) }
		body.Grow(int(size) - body.Len() + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(x.request.Body, limit.bytes+1-ordinaryBody))
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		// The server's time for reading also runs while the request waits for keys, secrets or room.
		return nil, refuse(http.StatusServiceUnavailable, "busy", "the body could not be read in time: try again").because(err)
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "bad_request", "body: it could not be read").because(err)
	case int64(body.Len()) > limit.bytes:
		return nil, limit.exceeded()
	}
	return body.Bytes(), nil
}
