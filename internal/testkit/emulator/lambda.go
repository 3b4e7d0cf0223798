//go:build integration

package emulator

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// Lambda is a function's real bootstrap under the Lambda Runtime Interface Emulator.
type Lambda struct {
	// URL reaches the function as an API Gateway HTTP API would.
	URL string
	// Size is that of the unzipped bootstrap, in bytes.
	Size int

	invokeURL string
	emulator  *exec.Cmd
	process   *process
	// The emulator crashes on concurrent invokes, and Lambda gives an instance one event at a time too.
	invoking sync.Mutex
}

// BuildZips does what `make dist` does, for this machine's processor, and returns the folder of the zips.
func BuildZips(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	pack := exec.Command("go", "run", "duegate/tools/pack", "-arch", runtime.GOARCH, "-out", dir,
		"duegate/functions/decide", "duegate/functions/record", "duegate/functions/console")
	if output, err := pack.CombinedOutput(); err != nil {
		t.Fatalf("build the functions: %v\n%s", err, output)
	}
	return dir
}

// StartLambda runs the bootstrap in a zip as the function called name. env, as NAME=value, is all that it inherits.
func StartLambda(t testing.TB, name, zipPath string, env []string) *Lambda {
	t.Helper()
	dir := t.TempDir()
	binary := readBootstrap(t, zipPath)
	bootstrap := filepath.Join(dir, "bootstrap")
	if err := os.WriteFile(bootstrap, binary, 0o755); err != nil {
		t.Fatal(err)
	}

	addr := FreeAddr(t)
	l := &Lambda{Size: len(binary), invokeURL: "http://" + addr + "/2015-03-31/functions/function/invocations"}
	l.emulator = exec.Command("aws-lambda-rie", "--log-level", "warning",
		"--runtime-interface-emulator-address", addr, "--runtime-api-address", FreeAddr(t), bootstrap)
	l.emulator.Dir = dir
	l.emulator.Env = append([]string{"AWS_LAMBDA_FUNCTION_NAME=" + name, "AWS_EC2_METADATA_DISABLED=true"}, env...)
	l.process = startProcess(t, l.emulator)
	l.process.awaitListening(t, addr)

	front := httptest.NewServer(l)
	t.Cleanup(front.Close)
	l.URL = front.URL
	return l
}

func readBootstrap(t testing.TB, zipPath string) []byte {
	t.Helper()
	archive, err := zip.OpenReader(zipPath)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	binary, err := fs.ReadFile(archive, "bootstrap")
	if err != nil {
		t.Fatalf("%s: %v", zipPath, err)
	}
	return binary
}

// Invoke sends one event and returns the function's answer. A function that returns an error, or dies, is an error.
func (l *Lambda) Invoke(event any) ([]byte, error) {
	payload, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	l.invoking.Lock()
	defer l.invoking.Unlock()
	response, err := http.Post(l.invokeURL, "application/json", bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	// The emulator answers 200 to a handler's error, and to a timeout with a line of plain text.
	var failure struct{ ErrorType string }
	if response.StatusCode != http.StatusOK || json.Unmarshal(answer, &failure) != nil || failure.ErrorType != "" {
		return nil, fmt.Errorf("the function failed (%s): %s", response.Status, answer)
	}
	return answer, nil
}

// Output is the function's log so far, mixed with the emulator's own lines.
func (l *Lambda) Output() string {
	return l.process.output()
}

// Metrics adds up what the function has logged in Embedded Metric Format, keyed by "NAMESPACE METRIC DIMENSION=VALUE".
func (l *Lambda) Metrics() map[string]float64 {
	sums := map[string]float64{}
	for line := range strings.Lines(l.Output()) {
		var values map[string]any
		var format struct {
			AWS struct {
				CloudWatchMetrics []struct {
					Namespace  string
					Dimensions [][]string
					Metrics    []struct{ Name string }
				}
			} `json:"_aws"`
		}
		if json.Unmarshal([]byte(line), &values) != nil || json.Unmarshal([]byte(line), &format) != nil {
			continue
		}
		for _, group := range format.AWS.CloudWatchMetrics {
			for _, dimensions := range group.Dimensions {
				var suffix strings.Builder
				for _, dimension := range dimensions {
					fmt.Fprintf(&suffix, " %s=%v", dimension, values[dimension])
				}
				for _, metric := range group.Metrics {
					if value, isNumber := values[metric.Name].(float64); isNumber {
						sums[group.Namespace+" "+metric.Name+suffix.String()] += value
					}
				}
			}
		}
	}
	return sums
}

var peakResident = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)

// PeakMemory is the most that the bootstrap has had resident, in bytes. It starts at the first invoke. Linux only.
func (l *Lambda) PeakMemory(t testing.TB) int {
	t.Helper()
	isChild := fmt.Appendf(nil, "\nPPid:\t%d\n", l.emulator.Process.Pid)
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		status, _ := os.ReadFile(path)
		if peak := peakResident.FindSubmatch(status); peak != nil && bytes.Contains(status, isChild) {
			kibibytes, _ := strconv.Atoi(string(peak[1]))
			return kibibytes << 10
		}
	}
	t.Fatal("the bootstrap is not running")
	return 0
}
