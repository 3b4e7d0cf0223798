package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
)

// largestLambdaReply leaves room for the headers in Lambda's 6 MiB. Past that, the caller would get a 500 with no cause.
const largestLambdaReply = 6_000_000

// encode gives a reply's body, or says why that could not reach the caller.
func (h *Handler) encode(reply any) ([]byte, error) {
	body, err := json.Marshal(reply)
	if err != nil {
		return nil, err
	}
	// Lambda carries the body as a string in JSON of its own, which escapes these two again.
	size := len(body) + bytes.Count(body, []byte(`"`)) + bytes.Count(body, []byte(`\`))
	if h.Function != "" && size > largestLambdaReply {
		return nil, refuse(http.StatusInternalServerError, "reply_too_large", fmt.Sprintf(
			"the reply is %.1f MB, and Lambda returns at most 6 MB: ask for less at a time, as with /v1/status?limit=1000", float64(size)/1e6))
	}
	return append(body, '\n'), nil
}
