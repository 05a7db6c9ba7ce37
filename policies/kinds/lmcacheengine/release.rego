package lmcacheengine

import data.lib.images

# The releases of LMCache that changed what its pod needs. controllers/lmcacheengine/release.go has them too.
isolated_ipc_since := [0, 5, 5]

loopback_http_since := [0, 5, 6]

non_root_since := [0, 5, 7]

# The newest release whose choices these rules know.
newest_release := [0, 5, 8]

image_reference(image) := concat(":", [image.repository, image.tag]) if {
	is_string(image.repository)
	is_string(image.tag)
}

tag_version(image) := images.version(image_reference(image)) if image.tag != "latest"

# LMCache's images and their mirrors. Another image's tag may count something else.
is_own_image(image) if regex.match(`(^|/)lmcache/(vllm-openai|standalone)$`, image.repository)

# Whether the image is known to be older than a release. Any other is taken to be current.
predates(image, since) if {
	tag_version(image) < since
	is_own_image(image)
}

version := tag_version(spec.image)

# METADATA
# title: The image's release has what the spec asks for
# description: >-
#   An older server stops at a flag or value that it lacks. This only warns where the tag may not be
#   LMCache's version, or where the first release with the feature is not known for sure.
# custom:
#   fix: Use the release that the message names, or a later one.
deny["image-version"] contains finding if {
	version
	some [path, what, since] in requirements
	some finding in release_faults(path, what, since, "error")
}

deny["image-version"] contains finding if {
	version
	some [path, what, since] in likely_requirements
	some finding in release_faults(path, what, since, "warning")
}

deny["image-version"] contains warning(["image", "tag"], message, hint) if {
	version < isolated_ipc_since
	spec.gpuVendor == "nvidia"
	not is_boolean(object.get(spec, "isolatedIPC", null))
	not isolated
	release := images.version_text(version)
	message := sprintf("LMCache %s has no isolated IPC, so the server and vLLM must share the host's /dev/shm", [release])
	hint := sprintf("use %s or later, or set spec.isolatedIPC to false", [images.version_text(isolated_ipc_since)])
}

release_faults(path, what, since, severity) := {graded(fault(path, message, release_hint(since)), severity)} if {
	predates(spec.image, since)
	message := sprintf("LMCache %s lacks %s", [images.version_text(version), what])
} else := {warning(path, sprintf("the tag suggests an LMCache that lacks %s", [what]), release_hint(since))} if {
	may_predate(since)
} else := set()

may_predate(since) if version < since

may_predate(since) if {
	version == since
	images.is_prerelease(image_reference(spec.image))
}

release_hint(since) := sprintf("use LMCache %s or later", [images.version_text(since)])

# Each is a field, what it asks of the server, and the first release with that.
requirements contains [["isolatedIPC"], "--isolated-ipc", isolated_ipc_since] if isolated

requirements contains [["extraArgs", i], flag, since] if {
	some i, flag in extra_flags
	since := flags_since[flag]
}

requirements contains [chosen.path, sprintf("%s %s", [flag, chosen.value]), since] if {
	some flag, values in choices_since
	chosen := effective_value(flag)
	since := values[chosen.value]
}

requirements contains [path, "the eviction policy ARC", choices_since["--eviction-policy"].ARC] if {
	some adapter in adapters
	adapter.value.eviction.eviction_policy == "ARC"
	path := adapter.path
}

likely_requirements contains [["image", "tag"], `the command "lmcache server"`, [0, 4, 3]]

likely_requirements contains [["coordinator"], "the coordinator's flags", [0, 4, 7]] if is_object(spec.coordinator)

likely_requirements contains [["l2Backend", "serde"], "aesgcm", [0, 5, 3]] if encrypted

# METADATA
# title: The image has the server's command
# description: The pod runs /opt/venv/bin/lmcache, and images that are built on vLLM's have no /opt/venv.
# custom:
#   fix: Use lmcache/standalone, or lmcache/vllm-openai with a tag that is not lightweight.
warn["image-command"] contains fault(["image"], "has no /opt/venv/bin/lmcache, which the pod runs", hint) if {
	spec.image != default_image
	regex.match(`(^|/)(vllm/vllm-openai:|lmcache/vllm-openai:[^@]*lightweight)`, image_reference(spec.image))
	hint := "use lmcache/standalone, or lmcache/vllm-openai with a tag that is not lightweight"
}
