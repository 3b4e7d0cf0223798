package scan

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"duegate/internal/history"
)

// allRepositories, after an owner, stands for those that could not be listed.
const allRepositories = "/*"

var errNoneVisible = errors.New("GitHub lists no repositories to this token")

// Unread is a repository that could not be read, or not whole. It has the first fault that was met there.
type Unread struct {
	Repository string `json:"repository"`
	Reason     string `json:"reason"`
	Remedy     string `json:"remedy"`
}

func (s *survey) unread(repository, what string, err error) {
	u := Unread{repository, fmt.Sprintf("%v, when reading %s", err, what), "Scan it again with --repo."}
	wholeOwner := strings.HasSuffix(repository, allRepositories)
	refusal := &history.Error{}
	switch errors.As(err, &refusal); {
	case refusal.RateLimited:
		// Only the first read is refused by GitHub, and the rest are held back. They share a reason, so that it is told once.
		u.Reason = "the token's rate limit is reached"
		if until := s.GitHub.RestsUntil(); until.After(s.Now()) {
			u.Reason += ", until " + until.UTC().Add(time.Minute-1).Format("15:04 UTC")
		}
		u.Remedy = "Wait until the limit ends, and scan the rest with --repo. A shorter --since takes fewer calls."
	case refusal.Status == http.StatusUnauthorized:
		u.Remedy = "GitHub refuses the token. Check that GH_TOKEN, or else GITHUB_TOKEN, has not expired, and is for the GitHub at GITHUB_API_URL."
	case refusal.Status == http.StatusNotFound && wholeOwner:
		u.Remedy = "GitHub knows no such organisation or person. Check --org; on Enterprise Server, GITHUB_API_URL ends in /api/v3."
	case refusal.Status == http.StatusNotFound:
		u.Remedy = "Check the name. GitHub also answers so for a private repository that the token cannot see."
	case refusal.Status == http.StatusForbidden:
		u.Remedy = "Give the token Actions: read there (a classic token needs the scope repo), and authorise it for single sign-on if the organisation uses that."
	case errors.Is(err, errNoneVisible):
		u.Reason, u.Remedy = err.Error(), "Check --org, and that the token is for that owner: a fine-grained token has only one."
	case errors.Is(err, errTooLong):
		u.Remedy = "Its figures cover only the newest runs. Give a shorter --since."
	case wholeOwner, errors.Is(err, errNoAnswer), refusal.Status == 0 && refusal.Message != "":
		u.Remedy = "Check the network and GITHUB_API_URL, and scan again."
	}
	s.note(func(r *Report) { r.Unread = append(r.Unread, u) })
}
