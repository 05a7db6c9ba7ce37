//go:build node

package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

// hostVariable makes the test binary run litter in a sandbox. It names a folder of the host.
const hostVariable = "SANDBOX_TEST_FOLDER"

func TestMain(m *testing.M) {
	if folder := os.Getenv(hostVariable); folder != "" {
		os.Exit(Run(func(dir string) int { return litter(folder, dir) }))
	}
	os.Exit(m.Run())
}

// litter leaves a mount, a cgroup and a process, and says what it sees. It fails once the FIFO in folder is closed.
func litter(folder, dir string) int {
	fifo, openErr := os.Open(filepath.Join(folder, "fifo"))
	interfaces, listErr := net.Interfaces()
	writeErr := os.WriteFile(filepath.Join(folder, "file"), nil, 0o600)
	daemon := exec.CommandContext(context.Background(), "sleep", "infinity")
	daemon.Stdout, daemon.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
	all, cgroupErr := hierarchies()
	err := errors.Join(openErr, listErr, cgroupErr, daemon.Start(), mount("tmpfs", folder, ""),
		os.WriteFile(filepath.Join(dir, "log"), nil, 0o600))
	for _, h := range all {
		err = errors.Join(err, os.Mkdir(filepath.Join(h.parent, "pod"), 0o755))
	}
	up := 0
	for _, i := range interfaces {
		up += int(i.Flags & net.FlagUp)
	}
	fmt.Printf("interfaces up: %d, read-only: %t, error: %v\n", up, errors.Is(writeErr, syscall.EROFS), err)
	_, _ = io.Copy(io.Discard, fifo)
	return 1
}

func command(t *testing.T, folder string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe")
	cmd.Env = append(os.Environ(), hostVariable+"="+folder, "TMPDIR="+t.TempDir())
	return cmd
}

// runAndEnd runs litter, ends it with a signal or else lets it fail, and returns the cgroups that it had.
func runAndEnd(t *testing.T, signal os.Signal) (cgroups []string) {
	t.Helper()
	g, folder := NewWithT(t), t.TempDir()
	g.Expect(syscall.Mkfifo(filepath.Join(folder, "fifo"), 0o600)).To(Succeed())
	fifo, fifoErr := os.OpenFile(filepath.Join(folder, "fifo"), os.O_RDWR, 0)
	output, sink, pipeErr := os.Pipe()
	all, err := hierarchies()
	g.Expect(errors.Join(fifoErr, pipeErr, err)).To(Succeed())
	defer fifo.Close()
	cmd := command(t, folder)
	cmd.Stdout, cmd.Stderr = sink, sink
	g.Expect(errors.Join(cmd.Start(), sink.Close(), output.SetReadDeadline(time.Now().Add(2*time.Minute)))).To(Succeed())

	g.Expect(bufio.NewReader(output).ReadString('\n')).To(Equal("interfaces up: 0, read-only: true, error: <nil>\n"))
	g.Expect(os.ReadFile("/proc/self/mountinfo")).NotTo(ContainSubstring(folder))
	for _, h := range all {
		cgroups = append(cgroups, filepath.Join(h.parent, cgroupName(cmd.Process.Pid)))
	}
	g.Expect(cgroups).To(HaveEach(BeADirectory()))

	if signal != nil {
		g.Expect(cmd.Process.Signal(signal)).To(Succeed())
	} else {
		g.Expect(fifo.Close()).To(Succeed())
	}
	g.Expect(cmd.Wait()).NotTo(Succeed())
	// The pipe ends only when the daemon has.
	g.Expect(io.ReadAll(output)).Error().NotTo(HaveOccurred())
	return cgroups
}

func TestAFailedOrInterruptedRunLeavesNothing(t *testing.T) {
	for _, signal := range []os.Signal{nil, syscall.SIGINT} {
		NewWithT(t).Expect(runAndEnd(t, signal)).To(HaveEach(Not(BeADirectory())))
	}
}

func TestALaterRunRemovesTheCgroupsOfAKilledOne(t *testing.T) {
	abandoned := runAndEnd(t, syscall.SIGKILL)
	NewWithT(t).Eventually(func() []string {
		runAndEnd(t, nil)
		return abandoned
	}, 2*time.Minute).Should(HaveEach(Not(BeADirectory())))
}

func TestARunWithoutRootSaysSo(t *testing.T) {
	cmd := command(t, t.TempDir())
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	output, err := cmd.CombinedOutput()
	g := NewWithT(t)
	g.Expect(err).To(HaveOccurred())
	g.Expect(strings.TrimSpace(string(output))).To(HavePrefix("a real node needs root"))
}
