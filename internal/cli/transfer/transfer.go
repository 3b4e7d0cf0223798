// Package transfer has the commands that copy a store to a file and back.
package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"duegate/internal/app"
	"duegate/internal/backup"
	"duegate/internal/cli"
	"duegate/internal/config"
	"duegate/internal/store"
	"duegate/internal/store/sqlite"
)

// Commands is this package's part of the command line.
type Commands struct {
	Export exportCommand `cmd:"" help:"Write the whole store to a file, also beside a running service."`
	Import importCommand `cmd:"" help:"Fill an empty store, of either kind, from a file that export wrote."`
}

type exportCommand struct {
	Out string `required:"" placeholder:"FILE" help:"The file to write. It is replaced only once the export is whole."`
}

func (c *exportCommand) Run(ctx context.Context, p *cli.Process) error {
	path, err := cli.OutputFile(c.Out)
	if err != nil {
		return cli.Usage(cli.FlagError("--out", err))
	}
	db, err := open(ctx, p, sqlite.OpenExisting)
	if err != nil {
		return err
	}
	defer db.close()
	if db.holds(path) {
		return cli.Usage(fmt.Errorf("--out: %s is a part of the store", c.Out))
	}
	var count int
	// It has the names of private repositories, as the store has.
	err = cli.ReplaceFile(path, 0o600, func(w io.Writer) (err error) {
		count, err = backup.Export(ctx, db, w, p.Now())
		return err
	})
	if err != nil {
		return fmt.Errorf("nothing was exported from %s: %w", db.place, err)
	}
	fmt.Fprintf(p.Stdout, "Exported %s from %s to %s.\n", documents(count), db.place, c.Out)
	return nil
}

type importCommand struct {
	File string `arg:"" help:"The file that export wrote."`
}

func (c *importCommand) Run(ctx context.Context, p *cli.Process) error {
	if info, err := os.Stat(c.File); c.File == "-" || err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file: an export is read twice, first to check it", c.File)
	}
	content, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer content.Close()
	file, err := backup.Check(ctx, content)
	if err != nil {
		return fmt.Errorf("nothing was imported from %s: %w", c.File, err)
	}
	db, err := open(ctx, p, sqlite.Open)
	if err != nil {
		return err
	}
	defer db.close()
	if err := file.Import(ctx, db); err != nil {
		return fmt.Errorf("import %s into %s: %w", c.File, db.place, err)
	}
	fmt.Fprintf(p.Stdout, "Imported %s, exported at %s, into %s.\n", documents(file.Documents), file.ExportedAt.Format(time.RFC3339), db.place)
	return nil
}

func documents(count int) string {
	if count == 1 {
		return "1 document"
	}
	return fmt.Sprintf("%d documents", count)
}

type openStore struct {
	store.Portable
	// place names the table or the file, so that nobody copies the wrong fleet unawares.
	place string
	close func()
}

func open(ctx context.Context, p *cli.Process, openFile func(string) (*sqlite.Store, error)) (*openStore, error) {
	settings, err := config.Load(p.Getenv, config.Operator)
	if err != nil {
		return nil, err
	}
	opened := &openStore{place: "the table " + settings.Table, close: func() {}}
	db, err := app.OpenStore(ctx, settings, func(path string) (store.Store, error) {
		if opened.place, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		embedded, err := openFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w: name the file that duegate serve uses, or set DUEGATE_TABLE", err)
		}
		opened.close = func() { _ = embedded.Close() }
		return embedded, err
	})
	if err != nil {
		return nil, err
	}
	opened.Portable = db.(store.Portable) // Both kinds are.
	return opened, nil
}

// holds tells whether the path is that of the store's file, or of a log that SQLite keeps beside it.
func (s *openStore) holds(path string) bool {
	named, err := os.Stat(strings.TrimSuffix(strings.TrimSuffix(path, "-wal"), "-shm"))
	own, missing := os.Stat(s.place)
	return err == nil && missing == nil && os.SameFile(named, own)
}
