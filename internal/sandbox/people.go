package sandbox

import (
	"crypto/rand"
	"encoding/json"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"
)

// What people sign in to the sandbox's App with.
const (
	ClientID     = "Iv23sandbox"
	ClientSecret = "sandbox-client-secret"
	UserCode     = "WDJB-MJHT"

	tokenLife = 8 * time.Hour
)

// Person is somebody who can sign in.
type Person struct {
	ID    int64
	Login string
	// About is shown where the sign-in page offers them.
	About string

	// access says of each repository that they can read whether they can also write to it.
	access map[*Repo]bool
}

// People is the App's sign-in, by the web flow and the device flow.
type People struct {
	github      *GitHub
	callbackURL string
	everybody   []*Person
	// atBrowser agrees to a sign-in with no page between.
	atBrowser    *Person
	codes        map[string]grantedCode
	tokens       map[string]userToken
	noDeviceFlow bool
	down         bool
}

type grantedCode struct {
	person    *Person
	challenge string
}

type userToken struct {
	person *Person
	ends   time.Time
}

// People is the App's sign-in.
func (g *GitHub) People() *People { return g.people }

func (g *GitHub) routePeople() {
	p := &People{github: g, codes: map[string]grantedCode{}, tokens: map[string]userToken{}}
	g.people = p
	for pattern, serve := range map[string]http.HandlerFunc{
		"GET /login/oauth/authorize": p.authorize, "POST /login/oauth/access_token": p.exchange, "POST /login/device/code": p.deviceCode,
		"GET /login/device": p.confirmDevice, "/applications/" + ClientID + "/token": p.aboutToken,
		"GET /user/installations": p.installations, "GET /user/installations/{id}/repositories": p.repositories,
	} {
		g.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			p.edit(func() {
				if p.down {
					replyError(w, http.StatusBadGateway)
				} else {
					serve(w, r)
				}
			})
		})
	}
}

func (p *People) edit(change func()) {
	p.github.mu.Lock()
	defer p.github.mu.Unlock()
	change()
}

// Add makes a person who can read nothing yet.
func (p *People) Add(login, about string) *Person {
	person := &Person{Login: login, About: about, access: map[*Repo]bool{}}
	p.edit(func() { person.ID, p.everybody = 9001+int64(len(p.everybody)), append(p.everybody, person) })
	return person
}

// Allow lets a person read some repositories, and perhaps write to them.
func (p *People) Allow(person *Person, writes bool, repos ...*Repo) {
	p.edit(func() {
		for _, repo := range repos {
			person.access[repo] = writes
		}
	})
}

// Remove takes away all a person's access.
func (p *People) Remove(person *Person) { p.edit(func() { clear(person.access) }) }

// SetCallback is the one address to which the App may send a browser back.
func (p *People) SetCallback(url string) { p.edit(func() { p.callbackURL = url }) }

// AtBrowser has a person agree to every sign-in. With nil, a page asks who is there.
func (p *People) AtBrowser(person *Person) { p.edit(func() { p.atBrowser = person }) }

// SetDeviceFlow turns the App's device flow on or off. It begins on.
func (p *People) SetDeviceFlow(on bool) { p.edit(func() { p.noDeviceFlow = !on }) }

// SetDown makes every call about people fail.
func (p *People) SetDown(down bool) { p.edit(func() { p.down = down }) }

// Token is a new token of a person's.
func (p *People) Token(person *Person) (token string) {
	p.edit(func() { token = p.mint(person) })
	return token
}

func (p *People) mint(person *Person) string {
	token := "ghu_" + rand.Text()
	p.tokens[token] = userToken{person, p.github.now().Add(tokenLife)}
	return token
}

func (p *People) holder(token string) *Person {
	if held := p.tokens[token]; p.github.now().Before(held.ends) {
		return held.person
	}
	return nil
}

var chooser = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1"><title>Sign in</title>
<style>
:root { color-scheme: light dark; font: 1rem/1.45 system-ui, sans-serif; }
body { max-width: 26rem; margin: 12vh auto; padding: 0 1rem; }
a { display: block; margin: .6rem 0; padding: .8rem 1rem; border: 1px solid #8886; border-radius: 8px; color: inherit; text-decoration: none; }
a:hover { border-color: #3b82f6; }
b { display: block; }
</style>
<h1>Who are you?</h1><p>This page stands in for GitHub's sign-in. Everybody here is made up.</p>
{{range .People}}<a id="{{.Login}}" href="{{$.Here}}&as={{.Login}}"><b>{{.Login}}</b>{{.About}}</a>{{end}}`))

// visitor is nil if the page has been sent that asks who it is.
func (p *People) visitor(w http.ResponseWriter, r *http.Request) *Person {
	if i := slices.IndexFunc(p.everybody, func(person *Person) bool { return person.Login == r.FormValue("as") }); i >= 0 {
		return p.everybody[i]
	}
	if p.atBrowser == nil {
		_ = chooser.Execute(w, object{"People": p.everybody, "Here": template.URL(r.URL.Path + "?" + r.URL.Query().Encode())})
	}
	return p.atBrowser
}

func (p *People) authorize(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("client_id") != ClientID || r.FormValue("redirect_uri") != p.callbackURL || r.FormValue("code_challenge_method") != "S256" {
		replyError(w, http.StatusNotFound)
	} else if person := p.visitor(w, r); person != nil {
		code := rand.Text()
		p.codes[code] = grantedCode{person, r.FormValue("code_challenge")}
		http.Redirect(w, r, p.callbackURL+"?"+url.Values{"code": {code}, "state": {r.FormValue("state")}}.Encode(), http.StatusFound)
	}
}

// GitHub tells of every error of these flows under a 200.
func replyOAuthError(w http.ResponseWriter, code string) {
	reply(w, http.StatusOK, object{"error": code})
}

func (p *People) deviceCode(w http.ResponseWriter, r *http.Request) {
	if p.noDeviceFlow || r.FormValue("client_id") != ClientID {
		replyOAuthError(w, "device_flow_disabled")
		return
	}
	p.codes[UserCode] = grantedCode{person: p.atBrowser}
	reply(w, http.StatusOK, object{"device_code": UserCode, "user_code": UserCode, "verification_uri": p.github.URL + "/login/device", "expires_in": 900, "interval": 1})
}

func (p *People) confirmDevice(w http.ResponseWriter, r *http.Request) {
	if person := p.visitor(w, r); person != nil {
		p.codes[UserCode] = grantedCode{person: person}
		_, _ = w.Write([]byte("Done. Go back to your terminal.\n"))
	}
}

func (p *People) exchange(w http.ResponseWriter, r *http.Request) {
	code, byDevice := r.FormValue("code")+r.FormValue("device_code"), r.FormValue("device_code") != ""
	switch granted := p.codes[code]; {
	case r.FormValue("client_id") != ClientID, !byDevice && r.FormValue("client_secret") != ClientSecret:
		replyOAuthError(w, "incorrect_client_credentials")
	case byDevice && granted.person == nil:
		replyOAuthError(w, "authorization_pending")
	case !byDevice && r.FormValue("redirect_uri") != p.callbackURL:
		replyOAuthError(w, "redirect_uri_mismatch")
	case !byDevice && (granted.person == nil || granted.challenge != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier"))):
		replyOAuthError(w, "bad_verification_code")
	default:
		delete(p.codes, code)
		reply(w, http.StatusOK, object{"access_token": p.mint(granted.person), "token_type": "bearer", "expires_in": tokenLife.Seconds()})
	}
}

func (p *People) aboutToken(w http.ResponseWriter, r *http.Request) {
	var body map[string]string
	_ = json.NewDecoder(r.Body).Decode(&body)
	id, secret, _ := r.BasicAuth()
	switch person := p.holder(body["access_token"]); {
	case id != ClientID || secret != ClientSecret || person == nil:
		replyError(w, http.StatusNotFound)
	case r.Method == http.MethodDelete:
		delete(p.tokens, body["access_token"])
		w.WriteHeader(http.StatusNoContent)
	default:
		reply(w, http.StatusOK, object{"user": object{"id": person.ID, "login": person.Login}})
	}
}

func (p *People) bearer(w http.ResponseWriter, r *http.Request) *Person {
	person := p.holder(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	if person == nil {
		replyError(w, http.StatusUnauthorized)
	}
	return person
}

// installations always has a stranger's too, as a public App may.
func (p *People) installations(w http.ResponseWriter, r *http.Request) {
	if p.bearer(w, r) != nil {
		reply(w, http.StatusOK, object{"installations": []object{
			{"id": InstallationID, "account": object{"id": OwnerID}}, {"id": InstallationID + 1, "account": object{"id": OwnerID + 1}},
		}})
	}
}

func (p *People) repositories(w http.ResponseWriter, r *http.Request) {
	person := p.bearer(w, r)
	if person == nil {
		return
	}
	repos := slices.SortedFunc(maps.Keys(person.access), func(a, b *Repo) int { return int(a.ID - b.ID) })
	if r.PathValue("id") != strconv.Itoa(InstallationID) {
		repos = []*Repo{{ID: 1, Name: "stranger/own"}}
	}
	reply(w, http.StatusOK, object{"repositories": pageOf(p.github, r, w.Header(), repos, func(repo *Repo) object {
		return object{"id": repo.ID, "full_name": repo.Name, "permissions": object{"pull": true, "push": person.access[repo]}}
	})})
}

// ConsoleSettings are the variables that turn on the console of a service, which it makes the App's callback.
func (g *GitHub) ConsoleSettings(serviceURL string, operator *Person) map[string]string {
	g.people.SetCallback(serviceURL + "/console/callback")
	return map[string]string{
		"DUEGATE_PUBLIC_URL": serviceURL, "DUEGATE_CLIENT_ID": ClientID, "DUEGATE_CLIENT_SECRET": ClientSecret, "DUEGATE_OPERATORS": strconv.FormatInt(operator.ID, 10),
	}
}
