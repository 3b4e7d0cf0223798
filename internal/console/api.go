package console

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"duegate/internal/fleet"
	"duegate/internal/github"
)

// App is what a command line needs for the device flow, and for its links. None of it is secret.
type App struct {
	ClientID     string `json:"client_id"`
	GitHubAPIURL string `json:"github_api_url"`
}

// User is who a token belongs to.
type User struct {
	Login    string `json:"login"`
	ID       int64  `json:"id"`
	Operator bool   `json:"operator"`
	// Reads and Writes count the repositories of anybody but an operator.
	Reads  int `json:"reads"`
	Writes int `json:"writes"`
}

// Applied is the reply to a control. One that failed halfway has an outcome too.
type Applied struct {
	Outcome fleet.Outcome  `json:"outcome"`
	Error   *fleet.Refusal `json:"error,omitzero"`
}

func replying(serve func(*visit) (any, error)) func(*visit) error {
	return func(v *visit) error {
		reply, err := serve(v)
		if err != nil {
			return err
		}
		if long, isLong := reply.(*longSnapshot); isLong {
			return long.send(v)
		}
		return v.reply(http.StatusOK, reply)
	}
}

func (v *visit) reply(status int, reply any) error {
	body, err := json.Marshal(reply)
	if err == nil {
		v.send(status, "application/json", append(body, '\n'))
	}
	return err
}

func (v *visit) replyRefusal(r *refusal) {
	if r.status == http.StatusUnauthorized {
		v.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if v.status == 0 {
		_ = v.reply(r.status, map[string]*refusal{"error": r}) // Two strings always encode.
	}
}

// bearer is the API's only credential. It takes no cookie, so no other site can call it in a person's name.
func (v *visit) bearer() (string, error) {
	scheme, token, _ := strings.Cut(v.Header.Get("Authorization"), " ")
	if token = strings.TrimSpace(token); !strings.EqualFold(scheme, "Bearer") || token == "" {
		return "", refuse(http.StatusUnauthorized, "bad_token", "send a user token of duegate's App as `Authorization: Bearer`")
	}
	return token, nil
}

func withBearer(serve func(*visit) (any, error)) func(*visit) (any, error) {
	return func(v *visit) (any, error) {
		token, err := v.bearer()
		if err != nil {
			return nil, err
		}
		actorOf := v.console.people.actorOf
		if strings.HasSuffix(v.Pattern, "/controls") {
			actorOf = v.console.people.actorNow
		}
		if v.actor, err = actorOf(v.Context(), v.app, token); errors.Is(err, github.ErrNobody) {
			return nil, refuse(http.StatusUnauthorized, "bad_token", "the token has ended, or is not a user token of duegate's App")
		} else if err != nil {
			return nil, err
		}
		return serve(v)
	}
}

// decode refuses a field that it does not know: a selector that lost one would pick more than was meant.
func (v *visit) decode(value any) error {
	decoder := json.NewDecoder(v.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return refuse(http.StatusBadRequest, "bad_request", "the body cannot be read, or the service is older than your duegate: "+err.Error())
	}
	return nil
}

func (c *Console) describeApp(v *visit) (any, error) {
	return App{v.app.ClientID, c.service.Settings.GitHubAPIURL}, nil
}

func (c *Console) describeUser(v *visit) (any, error) {
	user := User{Login: v.actor.Name, ID: v.actor.ID, Operator: v.actor.Operator, Reads: len(v.actor.Reach)}
	for _, reach := range v.actor.Reach {
		if reach.Writes {
			user.Writes++
		}
	}
	return user, nil
}

func (c *Console) revoke(v *visit) (any, error) {
	token, err := v.bearer()
	if err != nil {
		return nil, err
	}
	return struct{}{}, unlessNobody(c.people.revoke(v.Context(), v.app, token))
}

func (c *Console) apply(v *visit) (any, error) {
	var control fleet.Control
	if err := v.decode(&control); err != nil {
		return nil, err
	}
	control.Actor = v.actor
	outcome, err := v.fleet().Apply(v.Context(), control)
	if err != nil && outcome.Changed+outcome.Dormant > 0 {
		refused := refusalOf(err)
		_ = v.reply(refused.status, Applied{outcome, &fleet.Refusal{Code: refused.Code, Message: "it stopped halfway, and can be run again: " + refused.Message}})
	}
	return Applied{Outcome: outcome}, err
}
