//go:build node

package sandbox

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// scratch is the sandbox's TMPDIR. /tmp stays the host's, since it may hold the repository.
const scratch = "/var/tmp"

// sealMounts makes all of the host read-only but dir, and puts empty folders where a node keeps its state.
func sealMounts(dir string, cgroups []hierarchy) error {
	// Nothing may be mounted before this has succeeded, or it would propagate to the host.
	readOnly := unix.MountAttr{Propagation: unix.MS_PRIVATE, Attr_set: unix.MOUNT_ATTR_RDONLY}
	if err := setAttributes("/", readOnly); err != nil {
		return err
	}
	writable := unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY}
	errs := []error{bind(dir, writable), mount("proc", "/proc", ""), mount("sysfs", "/sys", "")}
	// These settings are the whole machine's, unlike those in /proc/sys/net.
	for _, path := range []string{"/proc/sys/kernel", "/proc/sys/vm", "/proc/sys/fs", "/sys"} {
		errs = append(errs, bind(path, unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}))
	}
	for _, path := range []string{"/run", "/var/lib", "/var/log", "/dev/shm", scratch, cgroupRoot} {
		errs = append(errs, mount("tmpfs", path, ""))
	}
	for _, h := range cgroups {
		errs = append(errs, h.mount())
	}
	// The kubelet wants shared mounts. They are shared anew, with nothing outside.
	return errors.Join(append(errs, setAttributes("/", unix.MountAttr{Propagation: unix.MS_SHARED}))...)
}

// Shadow covers a file with a writable copy, which only the sandbox sees. Call it only within Run.
func Shadow(path string) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	copied, err := os.CreateTemp(scratch, "shadow")
	if err != nil {
		return err
	}
	_, err = copied.Write(content)
	return errors.Join(err, copied.Close(), describe(unix.Mount(copied.Name(), path, "", unix.MS_BIND, ""), path))
}

func mount(filesystem, target, options string) error {
	return describe(unix.Mount(filesystem, target, filesystem, 0, options), target)
}

// bind makes path a mount of its own, with other attributes than its parent's.
func bind(path string, attributes unix.MountAttr) error {
	if err := unix.Mount(path, path, "", unix.MS_BIND, ""); err != nil {
		return describe(err, path)
	}
	return setAttributes(path, attributes)
}

func setAttributes(path string, attributes unix.MountAttr) error {
	return describe(unix.MountSetattr(unix.AT_FDCWD, path, unix.AT_RECURSIVE, &attributes), path)
}

func describe(err error, target string) error {
	if err != nil {
		return fmt.Errorf("mounting %s: %w", target, err)
	}
	return nil
}
