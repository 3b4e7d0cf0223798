package sandbox

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The logins of the sandbox's organisation, and of the user who is signed in.
const (
	OrgLogin  = "acme"
	UserLogin = "operator"
)

// Access is what an App asks for, or what an installation has accepted.
type Access struct {
	Permissions map[string]string
	Events      []string
}

// Installation is the App's place in one account.
type Installation struct {
	Access
	ID, OwnerID int64
	Login       string
	Suspended   bool
	// Selected names its repositories. Nil is all of them.
	Selected []string
}

// HookAttempt is one try at a delivery.
type HookAttempt struct {
	GUID, Event string
	At          time.Time
	// Code is the HTTP status, or zero for no answer.
	Code int
}

// AppSettings are what a person can change on the App's pages, and what GitHub shows there.
type AppSettings struct {
	Access
	Name string
	// Org owns the App. If it is empty, the user does.
	Org    string
	Public bool

	HookURL, HookContentType, HookSecret string
	HookInsecure                         bool
	// Attempts has the oldest first.
	Attempts []HookAttempt

	Installations []Installation
	// A QuotaLimit of zero is an Enterprise Server with no rate limits.
	QuotaLimit, QuotaLeft int
	// Failing maps a part of a method and path, such as "PATCH /app/hook", to the status that such requests get.
	Failing map[string]int
}

// App is the App's side of the sandbox: its registration, webhook and installations, and the manifest flow.
type App struct {
	github   *GitHub
	settings AppSettings
	// codes are those of confirmed manifests that have not been traded yet.
	codes   map[string]bool
	created int
}

// ServeApp adds the App's routes, once. The App starts out well set up, and delivering to the service at serviceURL.
func (g *GitHub) ServeApp(serviceURL string) *App {
	access := func() Access {
		return Access{map[string]string{"actions": "read", "metadata": "read"}, []string{"workflow_run"}}
	}
	a := &App{github: g, codes: map[string]bool{}, settings: AppSettings{
		Access: access(), Name: "duegate-" + OrgLogin, Org: OrgLogin,
		HookURL: serviceURL + "/v1/webhook", HookContentType: "json", HookSecret: WebhookSecret,
		Installations: []Installation{{Access: access(), ID: InstallationID, OwnerID: OwnerID, Login: OrgLogin}},
		QuotaLimit:    5000, QuotaLeft: 5000, Failing: map[string]int{},
	}}
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET /app/hook/config":     a.getHook,
		"PATCH /app/hook/config":   a.patchHook,
		"GET /app/hook/deliveries": a.listAttempts,
		"GET /app/installations":   a.listInstallations,
	} {
		g.Mux.HandleFunc(pattern, g.AsApp(a.locked(handler)))
	}
	g.Mux.HandleFunc("GET /rate_limit", a.locked(a.getQuota))
	g.Mux.HandleFunc("GET /installation/repositories", a.locked(a.listRepositories))
	g.Mux.HandleFunc("GET /users/{login}", a.locked(getOwner))
	a.routeManifest()
	a.Edit(func(*AppSettings) { g.app = a })
	return a
}

// Edit changes the settings.
func (a *App) Edit(edit func(*AppSettings)) {
	a.github.mu.Lock()
	defer a.github.mu.Unlock()
	edit(&a.settings)
}

// Settings returns the settings as they are now.
func (a *App) Settings() (settings AppSettings) {
	a.Edit(func(s *AppSettings) { settings = *s })
	return settings
}

func (a *App) locked(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		a.github.mu.Lock()
		defer a.github.mu.Unlock()
		for part, status := range a.settings.Failing {
			if strings.Contains(r.Method+" "+r.URL.Path, part) {
				replyError(w, status)
				return
			}
		}
		next(w, r)
	}
}

func ownerJSON(org string) object {
	if org == "" {
		return object{"id": OwnerID, "login": UserLogin, "type": "User"}
	}
	return object{"id": OwnerID, "login": org, "type": "Organization"}
}

func getOwner(w http.ResponseWriter, r *http.Request) {
	switch r.PathValue("login") {
	case OrgLogin:
		reply(w, http.StatusOK, ownerJSON(OrgLogin))
	case UserLogin:
		reply(w, http.StatusOK, ownerJSON(""))
	default:
		replyError(w, http.StatusNotFound)
	}
}

func (a *App) json() object {
	s := a.settings
	slug := strings.ToLower(strings.ReplaceAll(s.Name, " ", "-"))
	return object{
		"id": AppID, "name": s.Name, "slug": slug, "html_url": a.github.URL + "/apps/" + slug, "owner": ownerJSON(s.Org),
		"permissions": s.Permissions, "events": s.Events,
	}
}

func (a *App) getHook(w http.ResponseWriter, _ *http.Request) {
	s := a.settings
	if s.HookURL == "" {
		replyError(w, http.StatusNotFound)
		return
	}
	hook := object{"url": s.HookURL, "content_type": s.HookContentType, "insecure_ssl": "0"}
	if s.HookInsecure {
		hook["insecure_ssl"] = "1"
	}
	if s.HookSecret != "" {
		hook["secret"] = "********"
	}
	reply(w, http.StatusOK, hook)
}

func (a *App) patchHook(w http.ResponseWriter, r *http.Request) {
	fields := struct {
		URL         *string `json:"url"`
		ContentType *string `json:"content_type"`
		Secret      *string `json:"secret"`
	}{&a.settings.HookURL, &a.settings.HookContentType, &a.settings.HookSecret}
	if json.NewDecoder(r.Body).Decode(&fields) != nil {
		replyError(w, http.StatusBadRequest)
		return
	}
	a.getHook(w, r)
}

func (a *App) listAttempts(w http.ResponseWriter, r *http.Request) {
	attempts := slices.Clone(a.settings.Attempts)
	slices.Reverse(attempts)
	reply(w, http.StatusOK, pageOf(a.github, r, w.Header(), attempts, func(attempt HookAttempt) object {
		status := http.StatusText(attempt.Code)
		if attempt.Code == 0 {
			status = "timed out"
		}
		return object{"guid": attempt.GUID, "event": attempt.Event, "delivered_at": timestamp(attempt.At), "status_code": attempt.Code, "status": status}
	}))
}

func (a *App) listInstallations(w http.ResponseWriter, r *http.Request) {
	reply(w, http.StatusOK, pageOf(a.github, r, w.Header(), a.settings.Installations, func(i Installation) object {
		rendered := object{
			"id": i.ID, "account": object{"id": i.OwnerID, "login": i.Login}, "permissions": i.Permissions, "events": i.Events,
			"html_url": a.github.URL + "/settings/installations/" + i.Login, "repository_selection": "all", "suspended_at": nil,
		}
		if i.Selected != nil {
			rendered["repository_selection"] = "selected"
		}
		if i.Suspended {
			rendered["suspended_at"] = timestamp(a.github.now())
		}
		return rendered
	}))
}

func (a *App) getQuota(w http.ResponseWriter, r *http.Request) {
	_, minted := a.github.minted[bearer(r)]
	switch {
	case a.settings.QuotaLimit == 0:
		replyError(w, http.StatusNotFound)
	case !minted && bearer(r) != PlainToken:
		replyError(w, http.StatusUnauthorized)
	default:
		reply(w, http.StatusOK, object{"resources": object{"core": object{
			"limit": a.settings.QuotaLimit, "remaining": a.settings.QuotaLeft, "reset": a.github.now().Add(time.Hour).Unix(),
		}}})
	}
}

// listRepositories answers for InstallationID, the only installation that mints tokens.
func (a *App) listRepositories(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(a.settings.Installations, func(i Installation) bool { return i.ID == InstallationID })
	if _, minted := a.github.minted[bearer(r)]; !minted || i < 0 {
		replyError(w, http.StatusUnauthorized)
		return
	}
	names := a.settings.Installations[i].Selected
	if names == nil {
		names = slices.Sorted(maps.Keys(a.github.repos))
	}
	reply(w, http.StatusOK, object{"repositories": pageOf(a.github, r, w.Header(), names, func(name string) object { return object{"full_name": name} })})
}
