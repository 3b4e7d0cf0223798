package action

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"duegate/core"
	"duegate/core/evidence"
)

const mostClocksShown = 50

// refused is true of a job that its pool keeps waiting. Its health is ok until it is overdue.
func refused(clock object) bool {
	return clock.text("underlying_health") != "retired" && (clock["pool_place"] != nil || clock.text("last_code") == string(core.PoolSpent))
}

func state(clock object) string {
	switch health := clock.text("health"); {
	case !refused(clock):
		return health
	case health == "ok":
		return "late, and waiting for its pool"
	default:
		return health + ", and waiting for its pool"
	}
}

// byAttention parts the clocks that need attention from the rest.
func byAttention(status object) (needy, rest []object) {
	for _, clock := range status.objects("clocks") {
		if !refused(clock) && slices.Contains([]string{"ok", "paused", "retired"}, cmp.Or(clock.text("underlying_health"), clock.text("health"))) {
			rest = append(rest, clock)
		} else {
			needy = append(needy, clock)
		}
	}
	return needy, rest
}

func statusReason(status object) string {
	needy, rest := byAttention(status)
	more := ""
	if status["next"] != nil {
		more = " or more"
	}
	reason := fmt.Sprintf("Clocks: %d%s. In need of attention: %d.", len(needy)+len(rest), more, len(needy))
	if waiting := slices.DeleteFunc(needy, func(clock object) bool { return !refused(clock) }); len(waiting) > 0 {
		reason += fmt.Sprintf(" Refused by a pool or a budget: %d.", len(waiting))
	}
	return reason
}

// statusStory is a repository's status as Markdown: what `duegate why` tells an operator.
func statusStory(status object) (text string) {
	for _, record := range status.objects("unreadable") {
		text += warningNote(record.text("record") + ": " + record.text("error"))
	}
	clocks := slices.Concat(byAttention(status))
	for _, clock := range clocks[:min(len(clocks), mostClocksShown)] {
		text += "#### " + markdown(clockTitle(clock)+": "+state(clock), 500) + "\n\n"
		for _, stretch := range slices.Backward(clock.objects("answers")) {
			text += "- " + markdown(stretchSentence(stretch), 1000) + "\n"
		}
		text += "\n" + markdown(outlook(clock), longestSentence) + "\n\n"
	}
	if hidden := len(clocks) - mostClocksShown; hidden > 0 {
		text += fmt.Sprintf("The answer file has %d more.\n\n", hidden)
	}
	return text
}

func clockTitle(clock object) string {
	title := clock.text("workflow") + ", job " + strings.ReplaceAll(clock.text("job"), "\n", " | ")
	if scope := clock.text("scope"); scope != "" {
		title += ", scope " + scope
	}
	if branch := clock.text("branch"); branch != evidence.AnyBranch {
		title += ", on " + branch
	}
	return title
}

func stretchSentence(stretch object) string {
	told, run, count := "skip", stretch.text("run_id"), stretch.text("count")
	if stretch["should_run"] == true {
		told = "run"
	}
	sentence := fmt.Sprintf("Run %s was told to %s.", run, told)
	if count != "1" {
		sentence = fmt.Sprintf("%s asks were told to %s, the last by run %s at %s.", count, told, run, core.Moment(stretch.time("last_at")))
	}
	return fmt.Sprintf("%s: %s %s", core.Moment(stretch.time("first_at")), sentence, stretch.text("reason"))
}

func outlook(clock object) string {
	var sentences []string
	say := func(words, key string) bool {
		at := clock.time(key)
		if !at.IsZero() {
			sentences = append(sentences, words+" "+core.Moment(at)+".")
		}
		return !at.IsZero()
	}
	say("The last real run began at", "last_run_at")
	say("The last failure was at", "last_failed_at")
	switch {
	case clock.text("underlying_health") == "retired":
		sentences = append(sentences, "Nothing asks about it any more.")
	case say("duegate next starts it at", "next_start_at"), say("It is due from", "next_due_at"):
	default:
		sentences = append(sentences, "It has never run, so it is due.")
	}
	return strings.TrimSpace(strings.Join(sentences, " ") + " " + clock.text("hint"))
}
