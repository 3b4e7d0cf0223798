package notice

import (
	"encoding/json"
	"slices"
)

// LargestBatch is the most bytes that Standard Webhooks advises for a body.
const LargestBatch = 20_000

// Pack puts news into messages, worst first and as yet without ids. Unspoken notices change the marks, but are not sent.
func Pack(style Style, news []News) (messages []Message, unspoken []Notice) {
	if style == PerWorkflow {
		for _, n := range news {
			messages = append(messages, Message{Notices: n.Notices, Remaining: n.Remaining, Issue: n.Issue})
		}
		slices.SortFunc(messages, func(a, b Message) int { return worstFirst(a.Notices[0], b.Notices[0]) })
		return messages, nil
	}
	var spoken []Notice
	for _, n := range news {
		for _, notice := range n.Notices {
			if notice.Kind == Gone || notice.Kind == Control && notice.Control.unspoken {
				unspoken = append(unspoken, notice)
			} else {
				spoken = append(spoken, notice)
			}
		}
	}
	for slices.SortFunc(spoken, worstFirst); len(spoken) > 0; {
		size := len(spoken)
		if style == Batches {
			size = batchOf(spoken)
		}
		messages, spoken = append(messages, Message{Notices: spoken[:size]}), spoken[size:]
	}
	return messages, unspoken
}

// batchOf counts the first notices that should fit one body. Where that errs, the sender refuses them as too large.
func batchOf(notices []Notice) int {
	const link = 100
	bytes := 0
	for i, n := range notices {
		encoded, _ := json.Marshal(n) // Every field encodes.
		if bytes += len(encoded) + link; bytes > LargestBatch {
			return max(i, 1)
		}
	}
	return len(notices)
}

// Split cuts up those of the messages that have more than so many notices. The parts have no ids, since each is new to its receiver.
func Split(messages []Message, most int) (split []Message) {
	for _, message := range messages {
		if len(message.Notices) <= most {
			split = append(split, message)
			continue
		}
		for part := range slices.Chunk(message.Notices, most) {
			split = append(split, Message{Notices: part})
		}
	}
	return split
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
