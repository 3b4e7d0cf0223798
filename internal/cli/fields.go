package cli

import (
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"duegate/internal/request"
)

// FieldFlags holds flags that are made from the request's fields. Each takes any text, and the request's parser judges it.
// A command that has some gives its own method Flags, which calls this one's.
type FieldFlags struct{ values map[string]reflect.Value }

// Flags makes a flag of each field. Remarks, by field, add to its help what holds only for this command.
func (f *FieldFlags) Flags(fields []request.Field, remarks map[string]string) (flags []*kong.Flag) {
	f.values = map[string]reflect.Value{}
	mappers := kong.NewRegistry().RegisterDefaults()
	for _, field := range fields {
		target := reflect.ValueOf(new(string)).Elem()
		if field.Example == "" {
			target = reflect.ValueOf(new(toggle)).Elem()
		}
		flag := &kong.Flag{PlaceHolder: field.Example, Value: &kong.Value{
			Name: request.InputOf(field.Name), Help: strings.TrimSpace(field.Help + " " + remarks[field.Name]),
			Tag: &kong.Tag{}, Target: target, Mapper: mappers.ForValue(target),
		}}
		if flag.Flag = flag; field.Alias != "" {
			flag.Aliases = []string{request.InputOf(field.Alias)}
			flag.Help += " Also --" + flag.Aliases[0] + "."
		}
		f.values[field.Name], flags = target, append(flags, flag)
	}
	return flags
}

// Text is a flag's value by its field's name, or "" if it was not given.
func (f *FieldFlags) Text(field string) string { return strings.TrimSpace(f.values[field].String()) }

// Values are all the flags' values.
func (f *FieldFlags) Values() request.Fields {
	fields := request.Fields{}
	for name := range f.values {
		fields[name] = f.Text(name)
	}
	return fields
}

func addFieldFlags(parser *kong.Kong) error {
	for _, node := range parser.Model.Leaves(false) {
		if command, ok := node.Target.Addr().Interface().(interface{ Flags() []*kong.Flag }); ok {
			node.Flags = append(node.Flags, command.Flags()...)
		}
	}
	return nil
}

// toggle is a switch that may be given any value, which is judged later.
type toggle string

func (*toggle) IsBool() bool { return true }

func (t *toggle) Decode(ctx *kong.DecodeContext) error { //nolint:unparam // kong.MapperValue sets the signature.
	*t = "true"
	next := ctx.Scan.Peek()
	if next.Type == kong.FlagValueToken || !next.IsEOL() && !strings.HasPrefix(next.String(), "-") {
		*t = toggle(ctx.Scan.Pop().String())
	}
	return nil
}
