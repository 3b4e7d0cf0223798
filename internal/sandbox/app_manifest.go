package sandbox

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"html/template"
	"net/http"
	"net/url"
)

const longestAppName = 34

type manifest struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	Hook struct {
		URL    string `json:"url"`
		Active *bool  `json:"active"`
	} `json:"hook_attributes"`
	RedirectURL string            `json:"redirect_url"`
	Public      bool              `json:"public"`
	Permissions map[string]string `json:"default_permissions"`
	Events      []string          `json:"default_events"`
}

var confirmation = template.Must(template.New("").Parse(`<!doctype html>
<title>Create GitHub App</title>
<form method="post" action="{{.Action}}">
<input name="name" value="{{.Name}}"><input type="hidden" name="manifest" value="{{.Manifest}}">
<button id="confirm">Create GitHub App for {{.Owner}}</button>
</form>`))

// Created counts the Apps that people have confirmed. Each takes the place of the sandbox's one App.
func (a *App) Created() int {
	a.github.mu.Lock()
	defer a.github.mu.Unlock()
	return a.created
}

func (a *App) routeManifest() {
	for _, owner := range []string{"", "/organizations/{org}"} {
		a.github.Mux.HandleFunc("POST "+owner+"/settings/apps/new", a.locked(withManifest(askToConfirm)))
		a.github.Mux.HandleFunc("POST "+owner+"/settings/apps/confirm", a.locked(withManifest(a.create)))
	}
	a.github.Mux.HandleFunc("POST /app-manifests/{code}/conversions", a.locked(a.convert))
}

func withManifest(next func(http.ResponseWriter, *http.Request, manifest)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var m manifest
		err := json.Unmarshal([]byte(r.PostFormValue("manifest")), &m)
		switch org := r.PathValue("org"); {
		case org != "" && org != OrgLogin:
			replyError(w, http.StatusNotFound)
		case err != nil || m.URL == "" || m.Hook.URL == "" || m.RedirectURL == "" || len(m.Name) > longestAppName:
			replyError(w, http.StatusUnprocessableEntity)
		default:
			next(w, r, m)
		}
	}
}

func askToConfirm(w http.ResponseWriter, r *http.Request, m manifest) {
	_ = confirmation.Execute(w, object{
		"Action": "confirm?" + r.URL.RawQuery, "Name": m.Name, "Manifest": r.PostFormValue("manifest"),
		"Owner": cmp.Or(r.PathValue("org"), UserLogin),
	})
}

func (a *App) create(w http.ResponseWriter, r *http.Request, m manifest) {
	s := &a.settings
	s.Access, s.Name, s.Org, s.Public = Access{m.Permissions, m.Events}, cmp.Or(r.PostFormValue("name"), m.Name), r.PathValue("org"), m.Public
	// A manifest cannot choose the content type, and the API's stated default is a form.
	s.HookURL, s.HookContentType, s.Installations, s.Attempts = m.Hook.URL, "form", nil, nil
	if m.Hook.Active != nil && !*m.Hook.Active {
		s.HookURL = ""
	}
	code := rand.Text()
	a.codes[code] = true
	a.created++
	http.Redirect(w, r, m.RedirectURL+"?"+url.Values{"code": {code}, "state": {r.URL.Query().Get("state")}}.Encode(), http.StatusFound)
}

func (a *App) convert(w http.ResponseWriter, r *http.Request) {
	code := r.PathValue("code")
	if !a.codes[code] {
		replyError(w, http.StatusNotFound)
		return
	}
	delete(a.codes, code)
	created := a.json()
	created["pem"], created["webhook_secret"] = AppKeyPEM(), orNull(a.settings.HookSecret)
	reply(w, http.StatusCreated, created)
}
