package request_test

import (
	"strings"
	"testing"

	"duegate/core"
	"duegate/internal/request"
)

func TestAStartCronThatCannotBeKept(t *testing.T) {
	for text, cause := range map[string]string{
		"hourly":                      "five fields",
		"0 3 * * *\n0 4 * * *":        "five fields",
		"*/4 * * * *":                 "4 minutes apart",
		"*/7 * * * *":                 "4 minutes apart",
		"1,59 0,23 * * *":             "2 minutes apart",
		"0 0 31 2 *":                  "never fires",
		"CRON_TZ=Mars/Base 0 9 * * *": "time zone",
	} {
		_, err := request.Decide(request.Fields{"start_cron": text}, core.Caller{})
		if err == nil || !strings.HasPrefix(err.Error(), "start_cron: ") || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error with %q", text, err, cause)
		}
	}
	for _, text := range []string{"*/5 * * * *", "1,59 3 * * *", "1,59 0,23 * * mon"} {
		if _, _, err := request.ParseStartCron(text); err != nil {
			t.Error(err)
		}
	}
}
