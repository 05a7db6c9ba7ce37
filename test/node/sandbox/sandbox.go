//go:build node

// Package sandbox runs the current program again in Linux namespaces of its own, where a
// kubelet can neither reach the network nor change the host's files, mounts or kernel settings.
//
// The program runs three times: on the host, as the namespaces' init, and as init's child,
// which does the work. When init exits, the kernel ends every other process and drops
// the mounts and the network. Only the cgroups are left for the host to remove.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	// dirVariable names the one folder of the host that the sandbox may write to.
	dirVariable = "UPFRONT_SANDBOX_DIR"
	// cgroupVariable holds the name of the sandbox's cgroups.
	cgroupVariable = "UPFRONT_SANDBOX_CGROUP"
)

// Run calls work in a sandbox, and returns its exit code. Call it first thing in TestMain.
// work gets a folder for logs, which is kept if it fails.
func Run(work func(dir string) int) int {
	var code int
	var err error
	dir := os.Getenv(dirVariable)
	switch {
	case dir != "" && os.Getpid() == 1:
		code, err = runInit(dir)
	case dir != "" && os.Getppid() == 1:
		return work(dir)
	default:
		code, err = runHost()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}

func runHost() (int, error) {
	if os.Geteuid() != 0 {
		return 0, errors.New("a real node needs root, to make namespaces and cgroups; run `make test-node` as root")
	}
	ctx, stop := signal.NotifyContext(context.Background(), unix.SIGINT, unix.SIGTERM, unix.SIGHUP, unix.SIGQUIT)
	defer stop()
	all, err := hierarchies()
	if err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "upfront-node")
	if err != nil {
		return 0, err
	}
	name := cgroupName(os.Getpid())
	cmd := again(ctx, dirVariable+"="+dir, cgroupVariable+"="+name)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		Pdeathsig:  syscall.SIGKILL,
	}
	// Pdeathsig follows the thread that started the child.
	runtime.LockOSThread()
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("the sandbox, whose logs are in %s: %w", dir, err)
	} else {
		err = os.RemoveAll(dir)
	}
	for _, h := range all {
		err = errors.Join(err, h.remove(name))
		h.removeAbandoned()
	}
	return 0, err
}

func runInit(dir string) (int, error) {
	// A cgroup namespace belongs to the thread that made it, and to that thread's children.
	runtime.LockOSThread()
	all, err := hierarchies()
	if err != nil {
		return 0, err
	}
	if err := enterCgroups(all, os.Getenv(cgroupVariable)); err != nil {
		return 0, fmt.Errorf("entering cgroups: %w", err)
	}
	if err := sealMounts(dir, all); err != nil {
		return 0, fmt.Errorf("sealing the mounts: %w", err)
	}
	cmd := again(context.Background(), "TMPDIR="+scratch)
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return reapUntil(cmd.Process.Pid)
}

// reapUntil collects orphans, such as containerd's shims, until the process pid exits.
func reapUntil(pid int) (int, error) {
	for {
		var status syscall.WaitStatus
		exited, err := syscall.Wait4(-1, &status, 0, nil)
		if exited == pid {
			return status.ExitStatus(), nil
		}
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return 0, err
		}
	}
}

// again returns the command that runs this program once more.
func again(ctx context.Context, env ...string) *exec.Cmd {
	// `go test` asks for this file in order to cache the result, in a folder that is read-only inside.
	isLogFile := func(arg string) bool { return strings.HasPrefix(arg, "-test.testlogfile=") }
	args := slices.DeleteFunc(slices.Clone(os.Args[1:]), isLogFile)
	cmd := exec.CommandContext(ctx, "/proc/self/exe", args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), os.Stdout, os.Stderr
	return cmd
}
