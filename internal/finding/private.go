package finding

import "slices"

// Private is a better hint that may tell what a Secret or a ConfigMap holds, such as the name of a key.
// Nothing prints it. It is seen only once it has taken the place of the finding's hint.
type Private struct {
	Hint string
	// Suggested is the word that Hint suggests, if it suggests one.
	Suggested string
	// Holders are the Secrets and ConfigMaps that Hint tells of.
	Holders []Subject
	// Granted says that the requester may know what all of them hold.
	Granted bool
}

// Publish makes the private hint the one that everybody sees.
func (f *Finding) Publish() {
	f.Hint, f.Private = f.Private.Hint, nil
}

// ForRequester returns the findings with the private hints that were granted. It is only for the reply to a request.
func (l List) ForRequester() List {
	told := slices.Clone(l)
	for i, f := range told {
		if f.Private != nil && f.Private.Granted {
			told[i].Publish()
		}
	}
	return told
}
