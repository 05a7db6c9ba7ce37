package finding

import (
	"slices"

	"upfront.dev/upfront/internal/fieldpath"
)

// Unknown says why a finding of the rule not-checked could not tell more. It is empty for any other finding.
type Unknown string

const (
	// NotInInputs is a fact that only a cluster could give.
	NotInInputs Unknown = "not-in-inputs"
	// ReadFailed is a read or an evaluation that has failed.
	ReadFailed Unknown = "failed"
	// Unsupported is a check that cannot be made for this object.
	Unsupported Unknown = "unsupported"
)

// NotChecked returns the warning that something was left unchecked.
func NotChecked(path fieldpath.Path, what, hint string) Finding {
	return Finding{
		Rule: RuleNotChecked, Severity: Warning, Unknown: Unsupported,
		Path: path, Message: "not checked: " + what, Hint: hint,
	}
}

// NeedsCluster is NotChecked for what the inputs do not tell.
func NeedsCluster(path fieldpath.Path, what string) Finding {
	f := NotChecked(path, what, "the inputs do not tell, but --cluster would")
	f.Unknown = NotInInputs
	return f
}

// Skipped is NotChecked for a failure that even a guard which fails closed can do without.
func Skipped(path fieldpath.Path, what string, cause error) Finding {
	f := NotChecked(path, what+": "+cause.Error(), "tell the cluster's admin if that persists")
	f.Unknown = ReadFailed
	return f
}

// Failed is NotChecked for a failure that leaves the verdict incomplete. List.Err returns it.
func Failed(path fieldpath.Path, what string, cause error) Finding {
	f := Skipped(path, what, cause)
	f.err = cause
	return f
}

// Err returns the first cause for which the verdict is incomplete, or nil.
func (l List) Err() error {
	if i := slices.IndexFunc(l, func(f Finding) bool { return f.err != nil }); i >= 0 {
		return l[i].err
	}
	return nil
}
