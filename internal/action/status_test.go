package action

import (
	"strings"
	"testing"

	"duegate/internal/request"
)

func TestTheSummaryNamesARefusedJobOnTopAndLinksToTheConsole(t *testing.T) {
	status := object{"clocks": []any{map[string]any{"health": "ok", "last_code": "pool_spent"}, map[string]any{"health": "ok"}}}
	if got := statusReason(status) + statusStory(status); !strings.Contains(got, "attention: 1. Refused by a pool or a budget: 1.") || !strings.Contains(got, "waiting for its pool") {
		t.Errorf("got %s", got)
	}
	for link, shown := range map[string]bool{"https://gate.example/console/job?repository=1&workflow=a.yml": true, "https://gate.example/) text": false} {
		if got := (answer{object: object{"details_url": link}}).summary(request.Reporting); strings.Contains(got, "]("+link+")") != shown {
			t.Errorf("%q gave %s", link, got)
		}
	}
}
