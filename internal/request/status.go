package request

import (
	"encoding/base64"
	"errors"
	"math"
	"net/url"
)

// StatusQuery picks a page of a repository's clocks. The zero query is all of them.
type StatusQuery struct {
	Limit int
	// After is the key of the last clock of the page before.
	After string
	// Answers adds each clock's stretches of answers.
	Answers bool
}

// Status reads a status request's query. It passes over names that it does not know, such as a proxy may add.
func Status(query url.Values) (StatusQuery, error) {
	f := &form{fields: Fields{"limit": query.Get("limit"), "after": query.Get("after"), "answers": query.Get("answers")}}
	asked := StatusQuery{Limit: f.integer("limit", 0, 1, math.MaxInt32), After: parsed(f, "after", "", parseCursor), Answers: f.boolean("answers")}
	return asked, f.fault
}

func parseCursor(text string) (string, error) {
	key, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return "", errors.New("is not the `next` of an earlier page")
	}
	return string(key), nil
}
