package lmcacheengine

import data.lib.images

# METADATA
# title: The repository and tag make an image reference
# description: They are joined with a colon, and the kubelet cannot pull a malformed reference.
# custom:
#   fix: Keep the tag out of the repository. A digest goes after the tag.
deny["image-reference"] contains finding if some finding in image_faults(["image"], spec.image)

deny["image-reference"] contains finding if {
	some finding in image_faults(["injection", "payloadImage"], spec.injection.payloadImage)
}

image_faults(path, image) := {fault(path, sprintf("%q is not an image reference", [reference]), hint) |
	reference := image_reference(image)
	not images.is_reference(reference)
	hint := "give a lower-case repository without a tag, and a tag such as v1 or v1@sha256:HEX"
}

# METADATA
# title: A payload image is not the default image
# description: The default image holds no payload to inject.
# custom:
#   fix: Name a payload image, such as lmcache/lmcache-payload.
deny["payload-image"] contains fault(
	["injection", "payloadImage", "repository"],
	"is the default image, which holds no payload",
	"name one such as lmcache/lmcache-payload",
) if {
	spec.injection.payloadImage.repository == default_image.repository
}
