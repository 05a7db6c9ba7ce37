//go:build node

package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	cgroupRoot   = "/sys/fs/cgroup"
	cgroupPrefix = "upfront-node-"
)

// cgroupName is that of the sandbox that the host's process pid has started.
func cgroupName(pid int) string { return cgroupPrefix + strconv.Itoa(pid) }

// hierarchy is one tree of cgroups.
type hierarchy struct {
	// controllers is as in "cpu,cpuacct". It is empty for cgroup v2.
	controllers string
	// parent is the folder that gets the sandbox's cgroup.
	parent string
}

func hierarchies() ([]hierarchy, error) {
	if _, err := os.Stat(filepath.Join(cgroupRoot, "cgroup.controllers")); err == nil {
		// In v2 a cgroup with processes, as ours is, cannot give controllers to its children.
		return []hierarchy{{parent: cgroupRoot}}, nil
	}
	own, err := os.ReadFile("/proc/self/cgroup")
	var all []hierarchy
	for line := range strings.Lines(string(own)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if controllers := fields[1]; controllers != "" && !strings.HasPrefix(controllers, "name=") {
			all = append(all, hierarchy{controllers, filepath.Join(cgroupRoot, controllers, fields[2])})
		}
	}
	return all, err
}

// enterCgroups moves this process into new cgroups, and makes them the root of all that its children see.
func enterCgroups(all []hierarchy, name string) error {
	for _, h := range all {
		group := filepath.Join(h.parent, name)
		if err := errors.Join(os.Mkdir(group, 0o755), h.inheritCPUs(group), join(group)); err != nil {
			return err
		}
	}
	return unix.Unshare(unix.CLONE_NEWCGROUP)
}

func join(group string) error {
	return os.WriteFile(filepath.Join(group, "cgroup.procs"), []byte("0"), 0)
}

// inheritCPUs is for v1, where a new cpuset is empty and takes no process.
func (h hierarchy) inheritCPUs(group string) error {
	if !slices.Contains(strings.Split(h.controllers, ","), "cpuset") {
		return nil
	}
	var errs []error
	for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
		value, err := os.ReadFile(filepath.Join(h.parent, file))
		errs = append(errs, err, os.WriteFile(filepath.Join(group, file), value, 0))
	}
	return errors.Join(errs...)
}

// mount shows the sandbox its own part of the hierarchy.
func (h hierarchy) mount() error {
	if h.controllers != "" {
		target := filepath.Join(cgroupRoot, h.controllers)
		return errors.Join(os.Mkdir(target, 0o755), mount("cgroup", target, h.controllers))
	}
	if err := mount("cgroup2", cgroupRoot, ""); err != nil {
		return err
	}
	// Leave the root without processes, so that runc can give its controllers to containers.
	leaf := filepath.Join(cgroupRoot, "init")
	return errors.Join(os.Mkdir(leaf, 0o755), join(leaf))
}

// remove deletes a cgroup without processes, and all below it.
func (h hierarchy) remove(name string) error {
	var groups []string
	err := filepath.WalkDir(filepath.Join(h.parent, name), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			groups = append(groups, path)
		}
		return ignoreAbsent(err)
	})
	for _, group := range slices.Backward(groups) {
		err = errors.Join(err, ignoreAbsent(os.Remove(group)))
	}
	return err
}

// removeAbandoned deletes the cgroups of earlier runs that were killed before they could. A failure is not this run's.
func (h hierarchy) removeAbandoned() {
	entries, _ := os.ReadDir(h.parent)
	for _, entry := range entries {
		var pid int
		_, err := fmt.Sscanf(entry.Name(), cgroupPrefix+"%d", &pid)
		if err == nil && errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
			_ = h.remove(entry.Name())
		}
	}
}

func ignoreAbsent(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
