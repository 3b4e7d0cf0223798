// Package advice words what core knows of a clock as the commands that a person can run about it.
package advice

import (
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"duegate/core"
)

// Text is what to do about the clock's underlying health. It is empty for a clock that is ok.
func Text(s core.Status) string {
	if s.Advice.Remedy == core.RemedyCheckWebhook {
		return strings.TrimSuffix(s.Advice.Text, ".") + " with `duegate doctor`."
	}
	return s.Advice.Text
}

// Command follows Text, if there is one. It is quoted for a POSIX shell. It names every part of the clock, since it may
// be run after a twin has appeared. With = between a flag and its value, a name may begin with a dash.
func Command(s core.Status) string {
	if s.Advice.Remedy != core.RemedyForget {
		return ""
	}
	q := shellescape.Quote
	return fmt.Sprintf("duegate forget --repo=%s --workflow=%s --job=%s --step=%s --branch=%s --scope=%s",
		q(s.Repository), q(s.Workflow), q(s.Job), q(s.Step), q(s.Branch), q(s.Scope))
}

// Hint is a clock's pause, override and advice as one text, or nil. A command to forget comes last, so that it can be copied.
func Hint(s core.Status) *string {
	text := s.Override.Sentence()
	if p := s.Pause; p != nil {
		text = fmt.Sprintf("%s `%s` ends it sooner.", p.Sentence(), ResumeCommand(pauseAsNamedNow(s))) + text
	}
	for _, note := range s.Notes {
		text += " " + note
	}
	if text = strings.TrimSpace(text + " " + Text(s) + " " + Command(s)); text == "" {
		return nil
	}
	return &text
}

// pauseAsNamedNow is the clock's pause, under its repository's present name.
func pauseAsNamedNow(s core.Status) core.Pause {
	pause := *s.Pause
	if pause.RepositoryID != 0 || strings.EqualFold(pause.Repository, s.Repository) {
		pause.Repository = s.Repository
	}
	return pause
}

// ResumeCommand ends a pause, and no other.
func ResumeCommand(pause core.Pause) string {
	command := "duegate resume"
	switch {
	case pause.Pool != "":
		command += " --pool=" + shellescape.Quote(pause.Pool)
	case !pause.WholeFleet():
		command += " --repo=" + shellescape.Quote(pause.Repository)
	}
	if pause.Workflow != "" {
		command += " --workflow=" + shellescape.Quote(pause.Workflow)
	}
	return command
}
