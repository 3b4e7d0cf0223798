package workflowfile

import (
	"cmp"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Entry is a key of a mapping with its value, as written: the value may be an alias. The zero Entry is an absent one,
// and every method takes it.
type Entry struct {
	Key, Value *yaml.Node
}

// Given tells whether the entry is in the file.
func (e Entry) Given() bool { return e.Value != nil }

// Node is the value, or what it is an alias of.
func (e Entry) Node() *yaml.Node {
	switch {
	case e.Value == nil:
		return &yaml.Node{}
	case e.Value.Kind == yaml.AliasNode:
		return e.Value.Alias
	}
	return e.Value
}

// Name is the key.
func (e Entry) Name() string { return Entry{Value: e.Key}.Text() }

// Line is where the entry begins, or 0 if it is absent.
func (e Entry) Line() int {
	switch {
	case e.Key != nil:
		return e.Key.Line
	case e.Value != nil:
		return e.Value.Line
	}
	return 0
}

// Text is a scalar's text, and blank for null or anything else.
func (e Entry) Text() string {
	if node := e.Node(); node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return node.Value
	}
	return ""
}

// Entries lists a mapping's entries. Those that << merges in come last, so that its own are found first.
func (e Entry) Entries() []Entry {
	node := e.Node()
	if node.Kind != yaml.MappingNode {
		return nil
	}
	own := make([]Entry, 0, len(node.Content)/2)
	var merged []Entry
	for i := 0; i < len(node.Content); i += 2 {
		entry := Entry{node.Content[i], node.Content[i+1]}
		if entry.Key.Tag != "!!merge" {
			own = append(own, entry)
			continue
		}
		for _, source := range entry.Items() {
			merged = append(merged, source.Entries()...)
		}
	}
	return append(own, merged...)
}

// Get finds a mapping's entry. GitHub ignores the case of most keys.
func (e Entry) Get(key string) Entry {
	node := e.Node()
	var merged Entry
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		switch entry := (Entry{node.Content[i], node.Content[i+1]}); {
		case strings.EqualFold(entry.Name(), key):
			return entry
		case entry.Key.Tag == "!!merge":
			for _, source := range entry.Items() {
				merged = cmp.Or(merged, source.Get(key))
			}
		}
	}
	return merged
}

// Items lists a sequence's items. Any other value but null is a list of one.
func (e Entry) Items() []Entry {
	node := e.Node()
	switch {
	case !e.Given() || node.Tag == "!!null":
		return nil
	case node.Kind != yaml.SequenceNode:
		return []Entry{{Value: e.Value}}
	}
	items := make([]Entry, len(node.Content))
	for i, item := range node.Content {
		items[i].Value = item
	}
	return items
}

// Scalars visits every scalar value at or under the entry.
func (e Entry) Scalars() iter.Seq[Entry] {
	return func(yield func(Entry) bool) { e.scalars(yield) }
}

func (e Entry) scalars(yield func(Entry) bool) bool {
	var children []Entry
	switch e.Node().Kind {
	case yaml.ScalarNode:
		return yield(e)
	case yaml.MappingNode:
		children = e.Entries()
	case yaml.SequenceNode:
		children = e.Items()
	}
	for _, child := range children {
		if !child.scalars(yield) {
			return false
		}
	}
	return true
}

// Mentions tells whether any value at or under the entry holds this lower-case text, in any case.
func (e Entry) Mentions(text string) bool {
	for scalar := range e.Scalars() {
		if strings.Contains(strings.ToLower(scalar.Text()), text) {
			return true
		}
	}
	return false
}
