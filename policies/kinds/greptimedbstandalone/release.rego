package greptimedbstandalone

import data.lib.images

# The release whose source the rules follow. Earlier ones have been read where they differ.
reference_release := [1, 1, 4]

# The tags of another image may count something else, and its entry point may be any program.
is_official if regex.match(`(^|/)greptimedb(-centos|-distroless)?([:@][^/]*)?$`, spec.base.main.image)

assumed_release := images.version(spec.base.main.image) if {
	is_official
} else := reference_release

release_is_known if {
	is_official
	images.version(spec.base.main.image) < [1, 2, 0]
	not images.is_prerelease(spec.base.main.image)
}

# A finding that other releases may not share, and so refuses only for a release that has been read.
in_this_release(finding) := finding if {
	release_is_known
} else := softened(finding, sprintf("if the image behaves as GreptimeDB %s", [reference]))

reference := images.version_text(reference_release)

# The same, for what the database rejects from one release on. Undefined for an earlier one.
from_release(first, finding) := in_this_release(finding) if assumed_release >= first

# METADATA
# title: The image is GreptimeDB v0.12.0 or later
# description: >-
#   An earlier one lacks --rpc-bind-addr, which the original operator passes. upfront passes
#   --rpc-addr instead, but such a release ignores some of the generated keys.
# custom:
#   fix: Use v0.12.0 or later.
warn["image-version"] contains {
	"path": ["spec", "base", "main", "image"],
	"message": "predates v0.12.0, so it ignores some generated keys, and stops on the original operator's flags",
	"hint": "use an image of v0.12.0 or later",
} if {
	contains(spec.base.main.image, "0.")
	not args_replaced
	predates_bind_addr
}

predates_bind_addr if assumed_release < [0, 12, 0]

predates_bind_addr if {
	assumed_release == [0, 12, 0]
	images.is_prerelease(spec.base.main.image)
}
