package workflows

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/sync/errgroup"

	"duegate/internal/cli"
	"duegate/internal/workflowfile"
	"duegate/internal/workflowfile/lint"
	"duegate/internal/workflowfile/readers"
)

type lintCommand struct {
	Paths  []string `arg:"" optional:"" sep:"none" default:".github/workflows" help:"Workflow files, or folders of them; by default .github/workflows."`
	Action string   `placeholder:"OWNER/REPO" help:"Your copy of the action, if it is not named duegate."`
	JSON   bool     `name:"json" help:"Print the findings as JSON."`
}

type finding struct {
	File string `json:"file"`
	lint.Finding
}

// file is one to check. It is listed if it was found in a folder, and not named.
type file struct {
	path     string
	listed   bool
	gates    int
	findings []lint.Finding
}

func (c *lintCommand) Run(ctx context.Context, p *cli.Process) error {
	files, err := findFiles(c.Paths)
	if err != nil {
		return err
	}
	// Little outlives each file, so by default the collector would run every few files.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	folders := map[string][]readers.Reading{}
	for _, f := range files {
		folder := filepath.Dir(f.path)
		if _, read := folders[folder]; !read {
			folders[folder] = readingsIn(folder)
		}
		place := readers.Place{File: filepath.Base(f.path), Beside: folders[folder]}
		group.Go(func() error {
			if ctx.Err() == nil {
				f.check(strings.TrimSpace(c.Action), place)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	findings, gates, faults := []finding{}, 0, 0
	for _, f := range files {
		gates += f.gates
		for _, found := range f.findings {
			findings = append(findings, finding{f.path, found})
			if found.Level == lint.Fault {
				faults++
			}
		}
	}
	if c.JSON {
		err = cli.WriteJSON(p.Stdout, map[string]any{"findings": findings})
	} else {
		printFindings(p.Stdout, findings, p.ActionsEnv("GITHUB_ACTIONS") != "")
		fmt.Fprintf(p.Stderr, "Checked %s in %s: %s, %s.\n", cli.Count(gates, "gate", "gates"), cli.Count(len(files), "file", "files"),
			cli.Count(faults, "fault", "faults"), cli.Count(len(findings)-faults, "warning", "warnings"))
	}
	if err == nil && faults > 0 {
		return cli.ExitCode(cli.ExitFailure)
	}
	return err
}

func (f *file) check(action string, place readers.Place) {
	var w *workflowfile.Workflow
	raw, err := readFile(f.path)
	if err == nil {
		w, err = workflowfile.Read(raw)
	}
	if err == nil {
		f.gates, f.findings = lint.CountGates(w, action), lint.Check(w, action, place)
		return
	}
	f.findings = []lint.Finding{lint.Unreadable(err)}
	// People keep settings beside their workflows, and switch one off by making it all comments.
	if f.listed && errors.Is(err, workflowfile.ErrNoWorkflow) {
		f.findings[0].Level = lint.Warning
	}
}

// findFiles takes a folder's YAML files, and like GitHub does not look in the folders below it. A repository's root
// stands for its workflows.
func findFiles(paths []string) (files []*file, err error) {
	seen := map[string]bool{}
	add := func(path string, listed bool) {
		if !seen[filepath.Clean(path)] {
			files, seen[filepath.Clean(path)] = append(files, &file{path: path, listed: listed}), true
		}
	}
	for _, path := range paths {
		if workflows := filepath.Join(path, ".github", "workflows"); isFolder(workflows) {
			path = workflows
		}
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s: %w; run lint at a repository's root, or name its workflow files", cli.Plain(path), withoutPath(err))
		}
		if !isFolder(path) {
			add(path, false)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && isYAML(entry.Name()) {
				add(filepath.Join(path, entry.Name()), true)
			}
		}
	}
	return files, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

var (
	// A workflow command ends at a line's end, which Plain has spelt out. Its properties also end at a comma or a colon.
	escapeMessage  = strings.NewReplacer("%", "%25")
	escapeProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C", "\r", "%0D", "\n", "%0A")
	annotations    = map[lint.Level]string{lint.Fault: "error", lint.Warning: "warning"}
)

func printFindings(out io.Writer, findings []finding, annotate bool) {
	for _, f := range findings {
		if annotate {
			fmt.Fprintf(out, "::%s file=%s,line=%d,title=duegate %s::%s\n", annotations[f.Level],
				escapeProperty.Replace(filepath.ToSlash(f.File)), f.Line, f.ID, escapeMessage.Replace(cli.Plain(f.Message)))
		} else {
			fmt.Fprintln(out, cli.Plain(fmt.Sprintf("%s:%d: %s: %s [%s]", f.File, f.Line, f.Level, f.Message, f.ID)))
		}
	}
}
