package setup

import (
	"errors"
	"regexp"
	"strings"
)

var (
	plainWord  = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	assignment = regexp.MustCompile(`^\s*(?:export\s+)?(\w+)=`)
	blankValue = regexp.MustCompile(`^(''|"")?(\s+(#.*)?)?$`)
)

// shellWord quotes text, if a shell would read anything into it.
func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// statement is a line of an env file, or the several lines over which a quoted value runs.
type statement struct {
	text string
	// name is the variable that it sets, if it sets one, and blank is true if it sets it to nothing.
	name  string
	blank bool
}

// splitStatements knows just enough of the shell to take out a key that was pasted in whole.
func splitStatements(text string) (statements []statement, err error) {
	for text != "" {
		end, closed := statementEnd(text)
		if !closed {
			return nil, errors.New("a quote is never closed")
		}
		s := statement{text: text[:end]}
		if match := assignment.FindStringSubmatch(s.text); match != nil {
			s.name, s.blank = match[1], blankValue.MatchString(s.text[len(match[0]):])
		}
		statements, text = append(statements, s), text[min(end+1, len(text)):]
	}
	return statements, nil
}

func statementEnd(text string) (end int, closed bool) {
	var quote byte
	comment := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' && quote == 0:
			return i, true
		case comment:
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '#':
			comment = i == 0 || text[i-1] == ' ' || text[i-1] == '\t'
		}
	}
	return len(text), quote == 0
}
