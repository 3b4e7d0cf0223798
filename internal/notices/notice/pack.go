package notice

import "slices"

// LargestBatch keeps a request to about half a megabyte.
const LargestBatch = 1000

// Pack puts news into messages, worst first and as yet without ids. Unspoken notices change the marks, but are not sent.
// A batch is halved until fits accepts it.
func Pack(style Style, news []News, fits func([]Notice) bool) (messages []Message, unspoken []Notice) {
	if style == PerWorkflow {
		for _, n := range news {
			messages = append(messages, Message{Notices: n.Notices, Standing: n.Standing, Issue: n.Issue})
		}
		slices.SortFunc(messages, func(a, b Message) int { return worstFirst(a.Notices[0], b.Notices[0]) })
		return messages, nil
	}
	var spoken []Notice
	for _, n := range news {
		for _, notice := range n.Notices {
			if notice.Kind == Gone {
				unspoken = append(unspoken, notice)
			} else {
				spoken = append(spoken, notice)
			}
		}
	}
	for slices.SortFunc(spoken, worstFirst); len(spoken) > 0; {
		size := len(spoken)
		if style == Batches {
			for size = min(size, LargestBatch); size > 1 && !fits(spoken[:size]); {
				size /= 2
			}
		}
		messages, spoken = append(messages, Message{Notices: spoken[:size]}), spoken[size:]
	}
	return messages, unspoken
}

// Repeats tells whether two messages have the same news. Their hints may differ, since those count the days.
func (m Message) Repeats(other Message) bool {
	return slices.EqualFunc(m.Notices, other.Notices, func(a, b Notice) bool {
		return a.Kind == b.Kind && a.Subject == b.Subject && a.ID == b.ID && a.Health == b.Health &&
			a.Passing.covers(b.Passing) && b.Passing.covers(a.Passing)
	})
}

// BySubject groups notices, and lists the subjects in the order in which they first appear.
func BySubject(notices []Notice) (subjects []Subject, groups map[Subject][]Notice) {
	groups = map[Subject][]Notice{}
	for _, n := range notices {
		if groups[n.Subject] == nil {
			subjects = append(subjects, n.Subject)
		}
		groups[n.Subject] = append(groups[n.Subject], n)
	}
	return subjects, groups
}
