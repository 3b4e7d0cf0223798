package show

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Table returns a line for each row, with the cells lined up as a terminal shows them: a character may take two places,
// or none. The first columns, as many as figures says, stand to the right.
func Table(rows [][]string, figures int) []string {
	const gap = "  "
	var widest []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widest) {
				widest = append(widest, 0)
			}
			widest[i] = max(widest[i], uniseg.StringWidth(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			padding := strings.Repeat(" ", widest[i]-uniseg.StringWidth(cell))
			if i > 0 || figures > 0 {
				line.WriteString(gap)
			}
			if i < figures {
				line.WriteString(padding + cell)
			} else {
				line.WriteString(cell + padding)
			}
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
