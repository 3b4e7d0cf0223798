package main

import (
	"bytes"
	"fmt"
	"html"
)

// Sizes are in pixels.
const (
	chartWidth   = 720
	margin       = 24
	barsLeft     = 176
	longestBar   = 472
	barHeight    = 16
	rowHeight    = 20
	intervalGap  = 10
	titleHeight  = 48
	headingSpace = 40
)

// The chart paints its own background, so it stays readable on a page whose theme is not the browser's.
const chartStyle = `<style>
svg { font: 13px system-ui, sans-serif }
text { fill: #1f2328 } .note { fill: #59636e } .title { font-size: 16px } .title, .heading { font-weight: 600 }
.paper { fill: #ffffff } .duegate { fill: #0969da } .reference { fill: #d98a1f } line { stroke: #1f2328; stroke-dasharray: 3 3 }
@media (prefers-color-scheme: dark) {
text { fill: #f0f6fc } .note { fill: #a5adb8 } .paper { fill: #0d1117 } .duegate { fill: #4493f8 } line { stroke: #f0f6fc }
}
</style>`

const chartTitle = "Times that the work ran, as a multiple of the ideal count"

// drawChart draws a panel a recording and a bar a result, all to one scale that starts at zero.
func drawChart(reports []report) []byte {
	largest := 1.0
	for _, r := range reports {
		for _, res := range r.results {
			largest = max(largest, r.ratio(res))
		}
	}
	var panels bytes.Buffer
	y := titleHeight
	for _, r := range reports {
		y = drawPanel(&panels, r, y, longestBar/largest)
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d">
<title>%[3]s</title>
%[4]s
<rect class="paper" width="%[1]d" height="%[2]d" rx="6"/>
<text class="title" x="%[5]d" y="32">%[3]s</text>
%[6]s</svg>
`, chartWidth, y, chartTitle, chartStyle, margin, panels.Bytes())
}

// drawPanel draws down from top, and returns where it ended. unit is the length of the ideal's bar.
func drawPanel(w *bytes.Buffer, r report, top int, unit float64) (bottom int) {
	text := func(class string, x float64, rowTop int, words string) {
		fmt.Fprintf(w, `<text class="%s" x="%.1f" y="%d">%s</text>`+"\n", class, x, rowTop+barHeight-3, html.EscapeString(words))
	}
	text("heading", margin, top+intervalGap, r.heading())
	y := top + headingSpace
	for i, res := range r.results {
		if i == 0 || res.days != r.results[i-1].days {
			y += min(i, 1) * intervalGap
			text("label", margin, y, intervalName(res.days))
		}
		length := unit * r.ratio(res)
		text("note", barsLeft-76, y, res.gate)
		fmt.Fprintf(w, `<rect class="%s" x="%d" y="%d" width="%.1f" height="%d"/>`+"\n", res.gate, barsLeft, y, length, barHeight)
		text("label", barsLeft+max(length, unit)+6, y, fmt.Sprintf("%.2f×", r.ratio(res)))
		y += rowHeight
	}
	ideal := barsLeft + unit
	fmt.Fprintf(w, `<line x1="%.1f" x2="%.1f" y1="%d" y2="%d"/>`+"\n", ideal, ideal, top+headingSpace-6, y+2)
	text("note", ideal-15, y+2, "ideal")
	return y + rowHeight + intervalGap
}
