// Pack builds what is shipped. Each file depends only on the source, the version and the Go version, so anyone can
// rebuild a release and compare checksums, and Terraform sees a change exactly when a function's code changed.
//
// `make dist` runs it with only Go. For `make release` it also drives GoReleaser, which makes the command's archives:
//
//	go run ./tools/pack -arch arm64 -out dist ./functions/decide ./functions/record
//	go run ./tools/pack -release -version v1.2.3 -out dist [TARGET...]
//
// For `make publish-action` it needs only Go and git, and takes the repository from REMOTE, since that may hold a token:
//
//	REMOTE=URL go run ./tools/pack -action -tag v1 -version v1.2.3 [TARGET...]
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	arch := flag.String("arch", "arm64", "the functions' processor: arm64, or x86_64 (also spelt amd64)")
	out := flag.String("out", "dist", "the folder to write in")
	isRelease := flag.Bool("release", false, "build a release; the arguments are then its targets, by default all")
	isAction := flag.Bool("action", false, "publish the action to $REMOTE; the arguments are then its targets, by default all")
	tag := flag.String("tag", "v1", "the tag to move to the published action")
	version := flag.String("version", "", "the release's version")
	flag.Parse()

	var err error
	switch {
	case *isRelease:
		err = release(*version, *out, flag.Args())
	case *isAction:
		err = publishAction(os.Stdout, os.Getenv("REMOTE"), *tag, *version, flag.Args())
	default:
		err = pack(*arch, *out, flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}
