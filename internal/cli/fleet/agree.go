package fleet

import (
	"bufio"
	"context"
	"fmt"
	"strings"

	"duegate/internal/cli"
)

// userAgrees takes anything but a yes for a no, the end of input and an interrupt included.
func userAgrees(ctx context.Context, p *cli.Process, question string) bool {
	fmt.Fprintf(p.Stderr, "%s [y/N] ", question)
	lines := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(p.Stdin).ReadString('\n')
		lines <- line
	}()
	var line string
	select {
	case line = <-lines:
	case <-ctx.Done():
	}
	if !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(p.Stderr)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes"
}
