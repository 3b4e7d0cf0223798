//go:build integration

// Package browser starts headless Chromium for integration tests, which drive it with chromedp.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience ends a test that waits for something that never comes, long before go test would.
const patience = 3 * time.Minute

// Start returns the context of a tab in a new browser with an empty profile. The browser ends with the test.
func Start(t testing.TB) context.Context {
	t.Helper()
	program, err := find()
	if err != nil {
		t.Fatal(err)
	}
	// Given no user-data-dir, chromedp makes a fresh one and removes it once the browser has gone.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.StartTimeout(time.Minute),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium refuses to start its sandbox as root.
	for _, flag := range []string{
		"disable-gpu", "disable-quic", "no-first-run", "disable-background-networking", "disable-component-update", "disable-sync",
		"disable-back-forward-cache", // A page that comes back from it fires no load event, for which chromedp would wait.
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	if err := chromedp.Do(tab); err != nil {
		t.Fatalf("start %s: %v", program, err)
	}
	t.Cleanup(func() { _ = chromedp.Cancel(tab) }) // A browser that closes by itself leaves no files behind.
	ctx, cancel := context.WithTimeout(tab, patience)
	t.Cleanup(cancel)
	return ctx
}

func find() (string, error) {
	if named := os.Getenv("CHROMIUM"); named != "" {
		program, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("CHROMIUM: %w", err)
		}
		return program, nil
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("no Chromium is on the PATH: run scripts/tools.sh chromium, or set CHROMIUM to the program")
}
