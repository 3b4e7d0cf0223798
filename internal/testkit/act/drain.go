//go:build integration

package act

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// When a step fails, act stops reading its output at once, and the last lines can be lost. So a step's shell names a
// pipe as its last line, and exits only when that line has come through act's log and the pipe has been opened.
const drainingShell = `#!%[1]s
[[ -z ${ACT_INSIDE_STEP:-} ]] || exec '%[1]s' "$@"
ACT_INSIDE_STEP=1 '%[1]s' "$@" && exit
status=$?
'%[2]s' '%[3]s'/$$.pipe
printf '\nawaiting-log:%%s\n' '%[3]s'/$$.pipe
: <'%[3]s'/$$.pipe
exit $status
`

var awaitingLog = regexp.MustCompile(`"awaiting-log:([^"]+\.pipe)`)

func drainingBash(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "bash")
	writeFile(t, file, fmt.Sprintf(drainingShell, lookPath(t, "bash"), lookPath(t, "mkfifo"), dir))
	return file
}

// drainedLog collects act's log, and lets each waiting shell go.
type drainedLog struct {
	text    strings.Builder
	partial []byte
}

func (l *drainedLog) Write(data []byte) (int, error) {
	l.partial = append(l.partial, data...)
	for {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		l.partial = rest
		waiting := awaitingLog.FindSubmatch(line)
		if waiting == nil {
			fmt.Fprintf(&l.text, "%s\n", line)
			continue
		}
		pipe, err := os.OpenFile(string(waiting[1]), os.O_WRONLY, 0)
		if err == nil {
			err = pipe.Close()
		}
		if err != nil {
			return 0, err
		}
	}
}

func (l *drainedLog) String() string { return l.text.String() + string(l.partial) }
