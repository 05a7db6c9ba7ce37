package lmcacheengine

import data.lib.images
import data.lib.paths

credential_variables := {"LMCACHE_RESP_PASSWORD", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "HF_TOKEN"}

# What a caller of the HTTP port can get, each as its field and its name. /env gives every variable.
served_secrets contains [["l2Backend", "resp", "authSecretRef"], "the L2 password"] if auth_ref

served_secrets contains [["env", i, "valueFrom", "secretKeyRef"], "the Secret's value"] if {
	some positions in variable_positions
	i := max(positions)
	is_object(spec.env[i].valueFrom.secretKeyRef)
}

served_secrets contains [placed.path, "the credential"] if {
	some name in credential_variables
	placed := variables[name]
	placed.value != ""
}

# /run_script runs the caller's code, which can read the server's files and arguments too.
served_secrets contains [["l2Backend", "serde", "aesgcm", "masterKeySecretRef"], "the master key"] if {
	runs_scripts
	encrypted
}

served_secrets contains [["volumes", i], "the mounted Secret"] if {
	runs_scripts
	mounted := {mount.name | some mount in spec.volumeMounts}
	some i, volume in spec.volumes
	volume.name in mounted
	holds_secret(volume)
}

served_secrets contains [adapter.path, "the adapter's credential"] if {
	runs_scripts
	some adapter in adapters
	some key in credential_keys
	is_kind("name", adapter.value[key])
}

runs_scripts if predates(spec.image, loopback_http_since)

runs_scripts if is_switched_on("--run-script-api-enabled")

holds_secret(volume) if is_object(volume.secret)

holds_secret(volume) if volume.csi.driver == "secrets-store.csi.k8s.io"

holds_secret(volume) if {
	some source in volume.projected.sources
	is_object(source.secret)
}

# The field that is sure to put the port on the network. The original operator never passes --http-host.
sure_opener := http_host.path if {
	http_host
	not http_on_loopback
} else := ["image", "tag"] if {
	not http_host
	predates(spec.image, loopback_http_since)
} else := min(needed_by) if {
	not http_host
	not input.parameters.guard_only
	needed_by != set()
}

# Who can call the port, and the field that lets them. A node's loopback is shared by all that run on its network.
callers contains ["any pod", sure_opener] if not has_api_key

callers contains ["whatever runs on a node's network", ["hostNetwork"]] if {
	spec.hostNetwork == true
	not has_api_key
}

exposure_is_accepted if input.object.metadata.annotations["upfront.dev/expose-secrets"] == "true"

# METADATA
# title: No Secret is served on the HTTP port unless the author says so
# description: >-
#   That port serves the server's environment, with the L2 password and every other Secret in it. A ServiceMonitor,
#   the annotation prometheus.io/scrape, a coordinator, --http-host and hostNetwork open it, as does an LMCache before v0.5.6.
# custom:
#   fix: Set LMCACHE_API_KEY from a Secret, keep the port closed, or annotate the engine upfront.dev/expose-secrets.
deny["secret-exposed"] contains finding if some finding in exposures

# Another image's tag may count something else.
deny["secret-exposed"] contains warning(path, message, hint) if {
	may_predate(loopback_http_since)
	not predates(spec.image, loopback_http_since)
	not http_host
	not exposure_is_accepted
	count(exposures) == 0
	some [path, what] in served_secrets
	message := sprintf("the tag suggests an LMCache that serves %s to any pod", [what])
	hint := "add --http-host=127.0.0.1 to spec.extraArgs"
}

# The message leaves out what opens the port, so that a stored engine may change that and stay excused.
exposures contains fault(path, message, hint) if {
	not exposure_is_accepted
	some [who, opener] in callers
	some [path, what] in served_secrets
	message := sprintf("%s can be read on HTTP port %v by %s", [what, spec.server.httpPort, who])
	hint := sprintf(`%s, or annotate the engine upfront.dev/expose-secrets: "true"`, [exposure_fix(opener)])
}

exposure_fix(opener) := "add --http-host=127.0.0.1 to spec.extraArgs" if {
	opener == ["image", "tag"]
	needed_by == set()
} else := sprintf("use LMCache %s or later with LMCACHE_API_KEY in spec.env", [images.version_text(api_key_since)]) if {
	predates(spec.image, api_key_since)
} else := sprintf("set LMCACHE_API_KEY in spec.env, do without spec.%s", [paths.text(opener)])
