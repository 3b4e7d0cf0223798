package sqlite

import (
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"duegate/internal/store"
)

const (
	// applicationID spells "dueg". It tells duegate's files from other SQLite databases.
	applicationID = 0x64756567
	schemaVersion = 1
	busyTimeout   = 3 * time.Second
	maxReaders    = 4
)

// The body comes last, so that reading the other columns never walks through it.
const schema = `CREATE TABLE documents (
	partition  TEXT NOT NULL,
	name       TEXT NOT NULL,
	version    TEXT NOT NULL,
	format     INTEGER NOT NULL,
	expires_at INTEGER NOT NULL, -- Unix seconds; 0 is never
	body       BLOB,
	PRIMARY KEY (partition, name)
) STRICT`

// Open opens the database at path, first creating it, for its owner's eyes only, if there is none.
func Open(path string) (*Store, error) {
	// SQLite would let everyone read the file. It gives its log files the same mode as this one.
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("create the database: %w", err)
	}
	return OpenExisting(path)
}

// OpenExisting is Open, but fails with an error that wraps fs.ErrNotExist if there is no such file.
func OpenExisting(path string) (*Store, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("open the database: %w", err)
	}
	if info.IsDir() {
		return nil, fmt.Errorf("open the database %s: it is a directory", path)
	}
	s, err := connect(path)
	if err != nil {
		return nil, fmt.Errorf("open the database %s: %w", path, err)
	}
	return s, nil
}

// Close releases the file.
func (s *Store) Close() error {
	return errors.Join(s.readers.Close(), s.writer.Close())
}

func connect(path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	connector, err := driver.NewConnector(dataSource(path))
	if err != nil {
		return nil, err
	}
	// SQLite has one writer at a time, and waiting for the one connection is cheaper than polling its lock.
	s := &Store{Path: path, writer: pool(connector, 1), readers: pool(connector, maxReaders), writing: make(chan struct{}, 1)}
	for _, step := range []func() error{s.ensureSchema, s.useWriteAheadLog, s.prepare} {
		if err := step(); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func pool(connector sqldriver.Connector, size int) *sql.DB {
	db := sql.OpenDB(connector)
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return db
}

// dataSource writes the path as a URI, in which ?, # and % lose their meaning.
func dataSource(absolute string) string {
	options := url.Values{
		"mode":    {"rw"},
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "synchronous(NORMAL)"},
	}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")
	return (&url.URL{Scheme: "file", Path: rooted, RawQuery: options.Encode()}).String()
}

// ensureSchema lays out an empty database, and refuses any other that this release cannot read.
func (s *Store) ensureSchema() error {
	if empty, err := inspect(s.writer.QueryRow(identityQuery)); err != nil || !empty {
		return err
	}
	tx, err := s.writer.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	// Another process may have laid it out before this one got the lock.
	if empty, err := inspect(tx.QueryRow(identityQuery)); err != nil || !empty {
		return err
	}
	layout := fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", schema, applicationID, schemaVersion)
	if _, err := tx.Exec(layout); err != nil {
		return err
	}
	s.Created = true
	return tx.Commit()
}

const identityQuery = `SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
	FROM pragma_application_id, pragma_user_version`

func inspect(identity *sql.Row) (empty bool, err error) {
	var application, version, objects int
	switch err := identity.Scan(&application, &version, &objects); {
	case err != nil:
		return false, err
	case application == 0 && objects == 0:
		return true, nil
	case application != applicationID:
		return false, errors.New("it belongs to another program")
	case version > schemaVersion:
		return false, fmt.Errorf("its schema is version %d, not %d: %w", version, schemaVersion, store.ErrNewerFormat)
	}
	return false, nil
}

// useWriteAheadLog retries by itself, because SQLite may ignore its busy timeout when two processes switch at once.
func (s *Store) useWriteAheadLog() error {
	const pause = 10 * time.Millisecond
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(pause) {
		_, err := s.writer.Exec("PRAGMA journal_mode = WAL")
		if !isBusy(err) || time.Now().After(deadline) {
			return err
		}
	}
}

func isBusy(err error) bool {
	const primaryCode = 0xff
	failure, ok := errors.AsType[*driver.Error](err)
	return ok && failure.Code()&primaryCode == codes.SQLITE_BUSY
}
