package console

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"duegate/internal/github"
	"duegate/internal/links"
)

const (
	sessionCookie = "session"
	// sessionLife is that of a user's token, unless the App has turned their expiry off.
	sessionLife = 8 * time.Hour
	// signInLife is that of GitHub's code.
	signInLife = 10 * time.Minute
	// A sign-in's cookie is named after its state, so that several tabs can sign in at once.
	signInCookie = "sign_in_"
	mostSignIns  = 5
)

// session is in a cookie, so a page costs no read of the store.
type session struct{ ID, Token string }

type signIn struct{ Verifier, To string }

func (v *visit) oauth() *oauth2.Config {
	return &oauth2.Config{
		ClientID: v.app.ClientID, ClientSecret: v.app.ClientSecret, Endpoint: github.SignInEndpoint(v.console.site), RedirectURL: v.console.links.Callback(),
	}
}

// signedIn sends anybody else through GitHub, and then back to the page.
func signedIn(page func(*visit) error) func(*visit) error {
	return func(v *visit) (err error) {
		var found bool
		if v.session, found = readCookie[session](v, sessionCookie); found {
			v.actor, err = v.console.people.actorOf(v.Context(), v.app, v.session.Token)
		}
		switch {
		case !found || errors.Is(err, github.ErrNobody):
			return v.beginSignIn(v.URL.RequestURI())
		case err != nil:
			return err
		}
		return page(v)
	}
}

// pageOrHome is a path to go to, if it is that of a page which only shows something, and otherwise the fleet's.
func pageOrHome(to string) string {
	const longest = 1500 // It must fit a cookie.
	path, query, _ := strings.Cut(to, "?")
	values, _ := url.ParseQuery(query)
	if page, found := strings.CutPrefix(path, links.Root); !found || !slices.Contains([]string{"", "job", "pools", "pool", "spend", "spend.csv", "log", "control"}, page) {
		return links.Root
	}
	if query = values.Encode(); query == "" || len(query) > longest {
		return path
	}
	return path + "?" + query
}

func (v *visit) address(path string) string { return string(v.console.links) + pageOrHome(path) }

func (v *visit) beginSignIn(to string) error {
	// Sign-ins that were never finished must not pile up until the browser's headers are too large.
	unfinished := slices.DeleteFunc(v.Cookies(), func(c *http.Cookie) bool { return !strings.Contains(c.Name, "duegate_"+signInCookie) })
	for _, cookie := range unfinished[:max(len(unfinished)-mostSignIns, 0)] {
		_, name, _ := strings.Cut(cookie.Name, "duegate_")
		v.dropCookie(name)
	}
	state, begun := rand.Text(), signIn{oauth2.GenerateVerifier(), pageOrHome(to)}
	if err := setCookie(v, signInCookie+state, begun, signInLife); err != nil {
		return err
	}
	return v.redirect(v.oauth().AuthCodeURL(state, oauth2.S256ChallengeOption(begun.Verifier)))
}

func (c *Console) endSignIn(v *visit) error {
	begun, found := takeCookie[signIn](v, signInCookie+v.FormValue("state"))
	failed := func(why string, cause error) error {
		return &refusal{"sign_in_failed", why, http.StatusBadRequest, cause, pageOrHome(begun.To)}
	}
	switch {
	case !found:
		return failed("this sign-in has expired, was used before, or was not begun in this browser, which must accept cookies", nil)
	case v.FormValue("code") == "":
		return failed("the sign-in was cancelled, or GitHub refused it", nil)
	}
	ctx := context.WithValue(v.Context(), oauth2.HTTPClient, github.SignInClient)
	token, err := v.oauth().Exchange(ctx, v.FormValue("code"), oauth2.VerifierOption(begun.Verifier))
	if err != nil {
		return failed("GitHub did not accept this sign-in: its code may have expired, or been used before", github.SignInError(err))
	}
	// A token that is nobody's would otherwise send the browser round and round.
	if v.actor, err = c.people.actorOf(v.Context(), v.app, token.AccessToken); errors.Is(err, github.ErrNobody) {
		return failed("GitHub does not know this sign-in", err)
	} else if err != nil {
		unreachable := *refusalOf(err)
		unreachable.retry = begun.To
		return &unreachable
	}
	if err := setCookie(v, sessionCookie, session{rand.Text(), token.AccessToken}, sessionLife); err != nil {
		return err
	}
	return v.redirect(v.address(begun.To))
}

// formToken ties a form to the session that was shown it, and has the id under which its control is made only once.
func (v *visit) formToken() (string, error) {
	return seal(v, "form "+v.session.ID, rand.Text(), sessionLife)
}

// acceptForm returns the form's id, if the form is this session's own.
func (v *visit) acceptForm() (once string, err error) {
	if v.console.forgery.Check(v.Request) != nil {
		return "", refuse(http.StatusForbidden, "cross_site", "this form came from another site, so nothing has changed")
	}
	var good bool
	if v.session, good = readCookie[session](v, sessionCookie); !good {
		return "", v.sessionEnded()
	}
	if once, good = unseal[string](v, "form "+v.session.ID, v.PostFormValue("token")); !good {
		return "", &refusal{"stale_form", "this form is from an earlier session, or from another site, so nothing has changed", http.StatusForbidden, nil, pageOrHome(v.URL.RequestURI())}
	}
	return once, nil
}

func (v *visit) sessionEnded() error {
	return &refusal{"session_ended", "your session had ended, so nothing has changed", http.StatusUnauthorized, nil, pageOrHome(v.URL.RequestURI())}
}

func (c *Console) signOut(v *visit) error {
	_, err := v.acceptForm()
	if err != nil && refusalOf(err).status != http.StatusUnauthorized {
		return err
	}
	v.dropCookie(sessionCookie)
	said := message{Title: "You are signed out", Text: "Your session with duegate has ended. You are still signed in to GitHub.", Retry: c.links.To("sign-in")}
	if err == nil && c.people.revoke(v.Context(), v.app, v.session.Token) != nil {
		said.Text = "This browser has dropped its session, but GitHub could not be told. Your token there ends within eight hours, or when you revoke it in your GitHub settings."
	}
	v.session = session{}
	return v.show(http.StatusOK, "message", said.Title, said)
}
