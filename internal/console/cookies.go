package console

import (
	"crypto/hkdf"
	"crypto/sha256"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/securecookie"
)

// sealed is what a browser carries and cannot read or change: a cookie, or a form's token. It is good only under its own
// name. The keys come from the client secret, so every process has them, and a new secret signs everybody out.
type sealed[T any] struct {
	Value T
	Ends  time.Time
}

func (v *visit) codec() *securecookie.SecureCookie {
	keys, _ := hkdf.Key(sha256.New, []byte(v.app.ClientSecret), nil, "duegate console "+string(v.console.links), 64) // It fails only for a far longer key.
	// The end is checked here, by the service's own clock.
	return securecookie.New(keys[:32], keys[32:]).MaxAge(0).SetSerializer(securecookie.JSONEncoder{})
}

func seal[T any](v *visit, name string, value T, life time.Duration) (string, error) {
	return v.codec().Encode(name, sealed[T]{value, v.now().Add(life)})
}

func unseal[T any](v *visit, name, text string) (value T, good bool) {
	var opened sealed[T]
	if v.codec().Decode(name, text, &opened) != nil || !v.now().Before(opened.Ends) {
		return value, false
	}
	return opened.Value, true
}

// cookie is lax, since people come by links from GitHub and Slack. Over HTTPS its prefix keeps any other host from setting it.
func (v *visit) cookie(name string) *http.Cookie {
	cookie := &http.Cookie{Name: "duegate_" + name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if strings.HasPrefix(string(v.console.links), "https:") {
		cookie.Name, cookie.Secure = "__Host-"+cookie.Name, true
	}
	return cookie
}

func setCookie[T any](v *visit, name string, value T, life time.Duration) (err error) {
	cookie := v.cookie(name)
	if cookie.Value, err = seal(v, name, value, life); err == nil {
		cookie.MaxAge = int(life.Seconds())
		http.SetCookie(v.w, cookie)
	}
	return err
}

func readCookie[T any](v *visit, name string) (value T, good bool) {
	cookie, err := v.Cookie(v.cookie(name).Name)
	if err != nil {
		return value, false
	}
	return unseal[T](v, name, cookie.Value)
}

// takeCookie reads one that is good for a single use.
func takeCookie[T any](v *visit, name string) (value T, good bool) {
	if value, good = readCookie[T](v, name); good {
		v.dropCookie(name)
	}
	return value, good
}

func (v *visit) dropCookie(name string) {
	cookie := v.cookie(name)
	cookie.MaxAge = -1
	http.SetCookie(v.w, cookie)
}
