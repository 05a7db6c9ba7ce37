package facts

import (
	"strings"

	"upfront.dev/upfront/policies/contract"
)

// Two programs share one Set if the names of one's needs get a prefix.

func joined[N any](own map[string]N, prefix string, other map[string]N) map[string]N {
	all := make(map[string]N, len(own)+len(other))
	for name, need := range own {
		all[name] = need
	}
	for name, need := range other {
		all[prefix+name] = need
	}
	return all
}

// Split undoes Join for the facts. Its results are only for reading.
func Split(s *contract.Facts, prefix string) (own, other *contract.Facts) {
	own, other = &contract.Facts{}, &contract.Facts{}
	own.Documents, other.Documents = split(s.Documents, prefix)
	own.Secrets, other.Secrets = split(s.Secrets, prefix)
	own.ConfigMaps, other.ConfigMaps = split(s.ConfigMaps, prefix)
	own.Objects, other.Objects = split(s.Objects, prefix)
	own.Kinds, other.Kinds = split(s.Kinds, prefix)
	own.Access, other.Access = split(s.Access, prefix)
	return own, other
}

func split[F any](all map[string]F, prefix string) (own, other map[string]F) {
	own, other = map[string]F{}, map[string]F{}
	for name, fact := range all {
		if rest, isOthers := strings.CutPrefix(name, prefix); isOthers {
			other[rest] = fact
		} else {
			own[name] = fact
		}
	}
	return own, other
}

// Join returns n with the needs of other, whose names get prefix.
func Join(n contract.Needs, prefix string, other contract.Needs) contract.Needs {
	return contract.Needs{
		Documents: joined(n.Documents, prefix, other.Documents), Secrets: joined(n.Secrets, prefix, other.Secrets),
		ConfigMaps: joined(n.ConfigMaps, prefix, other.ConfigMaps), Objects: joined(n.Objects, prefix, other.Objects),
		Kinds: joined(n.Kinds, prefix, other.Kinds), Access: joined(n.Access, prefix, other.Access),
	}
}
