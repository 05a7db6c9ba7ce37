// Package version says which build this is.
package version

import "runtime/debug"

// stamped is set by the linker.
var stamped string

// String is the stamped version, or else the module's.
func String() string {
	if stamped != "" {
		return stamped
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
