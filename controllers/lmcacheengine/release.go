package lmcacheengine

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/version"
)

// The releases of LMCache that changed what its pod needs. policies/kinds/lmcacheengine/release.rego has them too.
var (
	isolatedIPCSince  = version.MustParseGeneric("0.5.5")
	loopbackHTTPSince = version.MustParseGeneric("0.5.6")
	apiKeySince       = version.MustParseGeneric("0.5.7")
	nonRootSince      = version.MustParseGeneric("0.5.7")
)

// ownRepository matches LMCache's images and their mirrors. Another image's tag may count something else.
var ownRepository = regexp.MustCompile(`(^|/)lmcache/(vllm-openai|standalone)$`)

// predates reports whether the image is known to be older than release. Any other is taken to be current.
func predates(e *engine, release *version.Version) bool {
	tag, err := version.ParseGeneric(e.Spec.Image.Tag)
	isRelease := err == nil && len(tag.Components()) >= 3 && ownRepository.MatchString(e.Spec.Image.Repository)
	return isRelease && tag.LessThan(release)
}
