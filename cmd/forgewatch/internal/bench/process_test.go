//go:build realprograms && linux

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// process is what Linux says of a running program.
type process struct {
	b   *testing.B
	pid int
}

// cpu returns the user and system time of all threads.
func (p process) cpu() time.Duration {
	var now unix.Timespec
	must(p.b, unix.ClockGettime(int32(^p.pid<<3|2), &now)) // The clock that clock_getcpuclockid(3) returns.
	return time.Duration(now.Nano())
}

// mebibytes returns a figure of memory, such as VmRSS.
func (p process) mebibytes(name string) float64 {
	return ratio(p.field(p.path("status"), name), 1024)
}

// switches counts how often any thread has left a processor, which each wake-up ends with.
func (p process) switches() (n int) {
	threads, _ := filepath.Glob(p.path("task/*/status"))
	if len(threads) == 0 {
		p.b.Fatal("the daemon has no threads")
	}
	for _, thread := range threads {
		n += p.field(thread, "voluntary_ctxt_switches") + p.field(thread, "nonvoluntary_ctxt_switches")
	}
	return n
}

// written counts the bytes sent towards a disk.
func (p process) written() int { return p.field(p.path("io"), "write_bytes") }

func (p process) path(name string) string { return fmt.Sprintf("/proc/%d/%s", p.pid, name) }

func (p process) field(file, name string) int {
	data, err := os.ReadFile(file)
	must(p.b, err)
	_, rest, found := strings.Cut(string(data), "\n"+name+":")
	if !found {
		p.b.Fatalf("%s has no %s", file, name)
	}
	n, err := strconv.Atoi(strings.Fields(rest)[0])
	must(p.b, err)
	return n
}
