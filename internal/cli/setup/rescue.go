package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
)

// UnsavedError is an App that was created, but whose credentials the destination did not take.
type UnsavedError struct {
	Cause error
	// Path is the rescue file. If no folder took one, it is empty and Contents are the only copy of the key.
	Path     string
	Contents []byte

	appName, finish string
}

func (e *UnsavedError) Unwrap() error { return e.Cause }

func (e *UnsavedError) Error() string {
	where, path := "They are safe in "+e.Path+", which only you can read.", shellWord(e.Path)
	if e.Path == "" {
		where, path = "No rescue file could be written either, so setup has printed them in the terminal: save that line as FILE.", "FILE"
	}
	return fmt.Sprintf("the App %s was created, but its credentials were not stored: %v\n%s\nMend the cause, then finish with:\n\n  duegate setup --resume %s %s",
		e.appName, e.Cause, where, path, e.finish)
}

// rescue keeps the credentials in the first of the folders that takes them.
func (s Setup) rescue(dirs []string, appName string, credentials Credentials, cause error) *UnsavedError {
	unsaved := &UnsavedError{Cause: cause, appName: appName, finish: s.Destination.Flag()}
	if s.APIURL != publicAPI {
		unsaved.finish += " --github-api-url " + shellWord(s.APIURL)
	}
	// --force is repeated only if it was given: credentials that arrived meanwhile deserve a look first.
	if s.Force {
		unsaved.finish += " --force"
	}
	contents, _ := json.Marshal(credentials) // Three strings cannot fail.
	contents = append(contents, '\n')
	for _, dir := range dirs {
		if path, err := writePrivate(dir, "duegate-app-"+credentials.AppID+"-*.json", contents); err == nil {
			if unsaved.Path, err = filepath.Abs(path); err != nil {
				unsaved.Path = path
			}
			return unsaved
		}
	}
	unsaved.Contents = contents
	return unsaved
}

func checkRescue(dirs []string) error {
	problems := []error{errors.New("there is nowhere to rescue the App's key if storing it fails")}
	for _, dir := range dirs {
		err := probe(dir)
		if err == nil {
			return nil
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
