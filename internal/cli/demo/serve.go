package demo

import (
	"context"
	"fmt"
	"net/http"

	"duegate/internal/cli"
	"duegate/internal/console"
	"duegate/internal/links"
	"duegate/internal/sandbox/rig"
	"duegate/internal/server"
)

// Console plays the made-up fleet, and leaves its service running with the console on, for the caller to close.
// Its clock stands still.
func Console(ctx context.Context) (*rig.Rig, error) {
	r, err := rig.Start(rig.Options{Settings: fleetSettings, Console: func(service *server.Handler) (http.Handler, error) {
		c, err := console.New(service)
		if err == nil {
			c.MadeUp = true
		}
		return c, err
	}})
	if err != nil {
		return nil, err
	}
	repos, err := playFleet(ctx, r)
	if err != nil {
		r.Close()
		return nil, err
	}
	people := r.GitHub.People()
	people.Allow(people.Add("rita", "A reader of five repositories"), false,
		repos["acme/shop"], repos["acme/search"], repos["acme/mobile"], repos["acme/ledger"], repos["acme/docs"])
	people.Allow(people.Add("walt", "A writer of four repositories"), true, repos["acme/shop"], repos["acme/search"], repos["acme/parser"], repos["acme/ledger"])
	r.GitHub.Mux.HandleFunc("GET /acme/", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintln(w, "In a real fleet this link leads to the workflow or the run on GitHub.")
	})
	return r, nil
}

func serveConsole(ctx context.Context, p *cli.Process) error {
	r, err := Console(ctx)
	if err != nil {
		return err
	}
	defer r.Close()
	fmt.Fprintf(p.Stdout, "The console of a made-up fleet is at\n\n  %s\n\nSign in as a reader, a writer or an operator. Nothing is kept, and Ctrl-C ends it.\n", links.Console(r.URL).To(""))
	<-ctx.Done()
	return nil
}
