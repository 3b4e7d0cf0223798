package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"
)

// ordinaryBody is more than any real delivery, and than any request but a long select.
const ordinaryBody = 64 << 10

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
		if err := limit.room.Acquire(ctx, size); err != nil {
			return nil, refuse(http.StatusServiceUnavailable, "busy", "too many large requests are in hand: try again")
		}
		x.release = func() { limit.room.Release(size) }
		body.Grow(int(size) - body.Len() + bytes.MinRead)
		_, err = body.ReadFrom(io.LimitReader(x.request.Body, limit.bytes+1-ordinaryBody))
	}
	switch {
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "bad_request", "body: it could not be read").because(err)
	case int64(body.Len()) > limit.bytes:
		return nil, limit.exceeded()
	}
	return body.Bytes(), nil
}
