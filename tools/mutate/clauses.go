package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// clause is one way to remove a condition: by putting a constant in its place.
type clause struct {
	// number switches it, from 1.
	number      int
	file        string
	line        int
	function    string
	text        string
	replacement bool
	// repeat counts the clauses before it in its function that read the same.
	repeat int
}

// key names a clause in a way that outlasts edits around it.
func (c clause) key() string {
	return fmt.Sprintf("%s: %s => %t%s", c.function, c.text, c.replacement, strings.Repeat(", again", c.repeat))
}

func (c clause) String() string { return fmt.Sprintf("%s:%d: %s", c.file, c.line, c.key()) }

// source is a Go file, with the text that is to be put into it. No line moves.
type source struct {
	path       string
	text       []byte
	positions  *token.File
	tree       *ast.File
	insertions []insertion
}

type insertion struct {
	offset int
	// order nests the insertions that share an offset.
	order int
	text  string
}

func parse(path string, text []byte) (*source, error) {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &source{path: path, text: text, positions: files.File(tree.Pos()), tree: tree}, nil
}

func (s *source) textOf(node ast.Node) string {
	return strings.Join(strings.Fields(string(s.text[s.positions.Offset(node.Pos()):s.positions.Offset(node.End())])), " ")
}

// wrap surrounds a node, inside whatever surrounds it already.
func (s *source) wrap(node ast.Node, before, after string) {
	depth := len(s.insertions) + 1
	s.insertions = append(s.insertions,
		insertion{s.positions.Offset(node.Pos()), depth, before}, insertion{s.positions.Offset(node.End()), -depth, after})
}

func (s *source) insert(at token.Pos, text string) {
	s.insertions = append(s.insertions, insertion{offset: s.positions.Offset(at), text: text})
}

func (s *source) rewritten() []byte {
	if len(s.insertions) == 0 {
		return s.text
	}
	s.insert(s.tree.Name.End(), `; import mutantProbe "duegate/tools/mutate/probe"`)
	slices.SortFunc(s.insertions, func(a, b insertion) int { return cmp.Or(a.offset-b.offset, a.order-b.order) })
	var text []byte
	copied := 0
	for _, in := range s.insertions {
		text, copied = append(append(text, s.text[copied:in.offset]...), in.text...), in.offset
	}
	return append(text, s.text[copied:]...)
}

// markTests makes each test and subtest tell the probe its name.
func (s *source) markTests() {
	mark := func(signature *ast.FuncType, body *ast.BlockStmt) {
		if params := signature.Params.List; len(params) > 0 && s.textOf(params[0]) == "t *testing.T" {
			s.insert(body.Lbrace+1, "defer mutantProbe.Enter(t.Name())();")
		}
	}
	ast.Inspect(s.tree, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if strings.HasPrefix(node.Name.Name, "Test") {
				mark(node.Type, node.Body)
			}
		case *ast.FuncLit:
			mark(node.Type, node.Body)
		}
		return true
	})
}

// switchClauses puts a switch on each clause of the file, and appends them to those found so far.
func (s *source) switchClauses(found []clause) []clause {
	f := finder{source: s, found: found}
	for _, declaration := range s.tree.Decls {
		f.function = s.path
		if function, ok := declaration.(*ast.FuncDecl); ok {
			if f.function = function.Name.Name; function.Recv != nil {
				f.function = strings.TrimPrefix(s.textOf(function.Recv.List[0].Type), "*") + "." + f.function
			}
		}
		ast.Inspect(declaration, f.visit)
	}
	return f.found
}

type finder struct {
	*source
	function string
	found    []clause
}

func (f *finder) visit(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if operator := junction(node); operator != token.ILLEGAL {
			for _, operand := range []ast.Expr{node.X, node.Y} {
				if junction(operand) != operator {
					f.add(operand, f.textOf(operand), operator == token.LAND)
				}
			}
		}
	case *ast.IfStmt:
		f.addLone(node.Cond)
	case *ast.SwitchStmt:
		f.addCases(node)
	}
	return true
}

// junction is the && or || at the top of an expression, if it has one.
func junction(e ast.Expr) token.Token {
	if binary, ok := e.(*ast.BinaryExpr); ok && (binary.Op == token.LAND || binary.Op == token.LOR) {
		return binary.Op
	}
	return token.ILLEGAL
}

// addLone removes a condition both ways: with what it guards, and from it.
func (f *finder) addLone(condition ast.Expr) {
	if junction(condition) == token.ILLEGAL {
		f.add(condition, f.textOf(condition), false)
		f.add(condition, f.textOf(condition), true)
	}
}

func (f *finder) addCases(node *ast.SwitchStmt) {
	if node.Tag != nil {
		f.wrap(node.Tag, "mutantProbe.Tag(", ")")
	}
	for _, statement := range node.Body.List {
		values := statement.(*ast.CaseClause).List
		for _, value := range values {
			switch {
			case node.Tag != nil:
				f.add(value, "case "+f.textOf(value), false)
				f.wrap(value, "("+f.textOf(node.Tag)+") == (", ")")
			case len(values) > 1:
				f.add(value, f.textOf(value), false)
			default:
				f.addLone(value)
			}
		}
	}
}

func (f *finder) add(e ast.Expr, text string, replacement bool) {
	c := clause{
		number: len(f.found) + 1, file: f.path, line: f.positions.Line(e.Pos()),
		function: f.function, text: text, replacement: replacement,
	}
	for slices.ContainsFunc(f.found, func(other clause) bool {
		return other.function == c.function && other.key() == c.key()
	}) {
		c.repeat++
	}
	f.found = append(f.found, c)
	guard := "!mutantProbe.Removed(%d) &&"
	if replacement {
		guard = "mutantProbe.Removed(%d) ||"
	}
	f.wrap(e, fmt.Sprintf("("+guard+" mutantProbe.Saw(%[1]d, %t, ", c.number, replacement), "))")
}
