package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"duegate/internal/notices/notice"
)

// slackRoom leaves space for the first and last lines within the 4,000 characters that Slack advises.
const slackRoom = 3600

// slack is an incoming webhook.
type slack struct {
	endpoint
	site site
}

func (s slack) Send(ctx context.Context, message notice.Message) (int, error) {
	entries, rest := fitted(message.Notices, slackRoom, s.entry)
	text := "*duegate:* " + tally(message.Notices) + entries
	if len(rest) > 0 {
		text += fmt.Sprintf("\n\n…and %d more (%s). `duegate status` lists them.", len(rest), tally(rest))
	}
	body, err := json.Marshal(map[string]any{"text": text, "parse": "none", "link_names": false, "unfurl_links": false, "unfurl_media": false})
	if err != nil {
		return 0, err
	}
	return 0, s.post(ctx, body, nil)
}

func (s slack) entry(n notice.Notice) string {
	text := fmt.Sprintf("\n\n%s %s, %s %s. <%s|Runs>", slackCode(oneLine(n.Repository, longestName)), slackCode(oneLine(n.Workflow, longestName)),
		job(n.Clock, slackCode), State(n), slackEscaper.Replace(s.site.runs(n.Clock)))
	if n.Kind == notice.Budget {
		text = fmt.Sprintf("\n\nThe pool %s %s.", slackCode(oneLine(n.Pool, longestName)), State(n))
	}
	if n.Kind == notice.Control {
		text = fmt.Sprintf("\n\n%s %s.", slackCode(oneLine(n.Control.Where(), longestName)), State(n))
	}
	if n.DetailsURL != "" {
		text += " <" + slackEscaper.Replace(n.DetailsURL) + "|Details>"
	}
	if n.Hint != "" {
		text += "\n```\n" + slackEscaper.Replace(strings.ReplaceAll(oneLine(n.Hint, longestHint), "``", "ˋˋ")) + "\n```"
	}
	return text
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// slackCode swaps a backtick for a letter that looks like one, since Slack has no way to escape it.
func slackCode(text string) string {
	return "`" + slackEscaper.Replace(strings.ReplaceAll(text, "`", "ˋ")) + "`"
}
