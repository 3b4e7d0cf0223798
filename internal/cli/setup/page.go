package setup

import (
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"
	"strings"

	"duegate/internal/github"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Parse(pageSource))

// page is an offer, a result or a problem. None of them holds a credential.
type page struct {
	status int
	Title  string

	Offer *offer

	Result      *Result
	Destination string

	// Problem has a paragraph an entry.
	Problem []string
	// Command is what to type next.
	Command string
}

// offer is the App that the person is about to create.
type offer struct {
	Manifest                  github.Manifest
	FormURL, Org, Destination string
}

// ManifestJSON is the form's one field.
func (o offer) ManifestJSON() (string, error) {
	text, err := json.Marshal(o.Manifest)
	return string(text), err
}

func offerPage(o offer) page {
	return page{status: http.StatusOK, Title: "Create duegate's GitHub App", Offer: &o}
}

func problemPage(status int, title, problem string) page {
	problem, command, _ := strings.Cut(problem, "\n\n")
	paragraphs := strings.Split(strings.ToUpper(problem[:1])+problem[1:], "\n")
	return page{status: status, Title: title, Problem: paragraphs, Command: strings.TrimSpace(command)}
}

func retryPage(err error) page {
	return problemPage(http.StatusBadGateway, "GitHub did not hand over the key",
		err.Error()+".\nSetup is still waiting. Reload this page to try again.")
}

func outcomePage(result Result, destination Destination, err error) page {
	if err != nil {
		return problemPage(http.StatusInternalServerError, "Setup is not finished", err.Error())
	}
	return page{status: http.StatusOK, Title: "The App is ready to install", Result: &result, Destination: destination.String()}
}

func (p page) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	// The address holds the state and the code.
	w.Header().Set("Referrer-Policy", "strict-origin")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(p.status)
	_ = pageTemplate.Execute(w, p) // A browser that has gone cannot be told, and the terminal says the same.
}
