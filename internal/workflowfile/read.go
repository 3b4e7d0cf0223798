package workflowfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"duegate/internal/request"
)

const (
	// LargestFile is the most bytes that Read takes.
	LargestFile = 2 << 20
	// mostExpanded bounds a file's size with its aliases spelt out, where a node counts as nodeSize bytes.
	mostExpanded = 4 * LargestFile
	nodeSize     = 16
)

// ErrNoWorkflow marks a file that is good YAML, and empty or about something else.
var ErrNoWorkflow = errors.New("it is not a workflow")

// Error is a fault at a line of a file. The line is 0 if the fault has none.
type Error struct {
	Line  int
	Cause error
}

func (e *Error) Error() string { return e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// Errorf makes an Error.
func Errorf(line int, format string, args ...any) error {
	return &Error{line, fmt.Errorf(format, args...)}
}

// LineOf is the line of an Error, or 0.
func LineOf(err error) int {
	if located, ok := errors.AsType[*Error](err); ok {
		return located.Line
	}
	return 0
}

// Read parses a workflow file.
func Read(raw []byte) (*Workflow, error) {
	if len(raw) > LargestFile {
		return nil, errors.New("it is over 2 MiB, which is too large for a workflow")
	}
	text, err := request.DecodeText(raw)
	if err != nil {
		return nil, err
	}
	root, err := parseYAML(text)
	if err != nil {
		return nil, err
	}
	if _, err := (sizes{}).check(root); err != nil {
		return nil, err
	}
	return newWorkflow(text, Entry{Value: root})
}

func parseYAML(text []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, fmt.Errorf("%w: it is empty", ErrNoWorkflow)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explain(err, text)
		case document.Content[0].Tag == "!!null":
		case root != nil:
			return nil, Errorf(document.Line, "a second YAML document begins here, and a workflow is one")
		default:
			root = document.Content[0]
		}
	}
}

var yamlFault = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

// usualCauses are those of broken YAML that the parser's messages do not name.
var usualCauses = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`^ *\t`), "the line is indented with a tab"},
	{regexp.MustCompile(`\x{a0}`), "the line holds a no-break space"},
	{regexp.MustCompile(`[^\P{Cc}\t\r\n]`), "the line holds a control character"},
	{regexp.MustCompile(`^\s*if:\s+!`), "a condition that begins with ! must be inside ${{ }}"},
	{regexp.MustCompile("^```"), "the line is Markdown's fence"},
}

// explain words the parser's error. Its line may be the one before the fault, and is absent for the first line or a bad character.
func explain(err error, text []byte) error {
	parts := yamlFault.FindStringSubmatch(err.Error())
	said, _ := strconv.Atoi(parts[1])
	line := 0
	for content := range bytes.Lines(text) {
		line++
		near := line >= said-1 && line <= said+1 || said == 0 && strings.Contains(parts[2], "control characters")
		for _, u := range usualCauses {
			if near && u.pattern.Match(content) {
				return Errorf(line, "it is not valid YAML: %s (%s)", parts[2], u.cause)
			}
		}
	}
	return Errorf(said, "it is not valid YAML: %s", parts[2])
}

// sizes holds the expanded size of each anchored node whose end has been reached.
type sizes map[*yaml.Node]int

// check measures a node without expanding its aliases, and refuses a repeated key, as GitHub does.
func (s sizes) check(node *yaml.Node) (int, error) {
	if node.Kind == yaml.AliasNode {
		size, ended := s[node.Alias]
		if !ended {
			return 0, Errorf(node.Line, "the alias *%s is inside its own anchor", node.Value)
		}
		return size, nil
	}
	size, keys := nodeSize+len(node.Value), map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			if keys[child.Value] {
				return 0, Errorf(child.Line, "the key %q is given twice", child.Value)
			}
			keys[child.Value] = true
		}
		more, err := s.check(child)
		if err != nil {
			return 0, err
		}
		if size += more; size > mostExpanded {
			return 0, Errorf(child.Line, "it holds too many values, or its YAML aliases multiply")
		}
	}
	if node.Anchor != "" {
		s[node] = size
	}
	return size, nil
}
