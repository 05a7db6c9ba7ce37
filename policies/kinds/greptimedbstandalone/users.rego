package greptimedbstandalone

# METADATA
# title: The database can read its user provider
# description: It stops at start-up on any other form, whether spec.config, a flag or a variable gives it.
# custom:
#   fix: >-
#     Write static_user_provider:file:PATH, watch_file_user_provider:PATH
#     or static_user_provider:cmd:USER=PASSWORD.
deny["user-provider"] contains fault(user_provider, "is not of the form PROVIDER:SETTINGS", provider_hint) if {
	not contains(user_provider.value, ":")
}

deny["user-provider"] contains in_this_release(fault(user_provider, "names no user provider", provider_hint)) if {
	contains(user_provider.value, ":")
	not regex.match(`^(static|watch_file)_user_provider:`, user_provider.value)
}

deny["user-provider"] contains fault(user_provider, "names neither file: nor cmd:", provider_hint) if {
	startswith(user_provider.value, "static_user_provider:")
	not regex.match(`^static_user_provider:(file|cmd):`, user_provider.value)
}

deny["user-provider"] contains finding if {
	startswith(user_provider.value, "static_user_provider:cmd:")
	some i, login in split(trim_prefix(user_provider.value, "static_user_provider:cmd:"), ",")
	finding := login_fault(sprintf("has a login, number %d,", [i + 1]), split(login, "="))
}

user_provider := text_override("user_provider") if overrides.user_provider

provider_hint := "write static_user_provider:file:PATH or watch_file_user_provider:PATH, and mount the file"

login_fault(start, parts) := fault(user_provider, concat(" ", [start, "that is not USER=PASSWORD"]), hint) if {
	count(parts) == 1
	hint := "separate logins with commas, and keep commas out of passwords"
}

login_fault(start, parts) := from_release([1, 0, 0], fault(user_provider, problem, "keep = out of passwords")) if {
	count(parts) > 2
	problem := concat(" ", [start, "with more than one ="])
}

login_fault(start, [_, password]) := from_release([1, 1, 0], fault(user_provider, problem, hint)) if {
	regex.match(`^(pbkdf2_sha256|mysql_native_password):`, password)
	not regex.match(password_hash_pattern, password)
	problem := concat(" ", [start, "whose password hash is malformed"])
	hint := "make the hash anew, or put plain: before a password"
}

password_hash_pattern := concat("", [
	`^(mysql_native_password:[[:xdigit:]]{40}|`,
	`pbkdf2_sha256:\+?0*([1-9]\d{0,5}|1000000):([[:xdigit:]]{2})+:[[:xdigit:]]{64})$`,
])

# The file of users, as an entry. Undefined for other providers.
users_file := object.union(user_provider, {"value": path, "watched": kind == "watch_file_user_provider"}) if {
	pattern := `(?s)^(static_user_provider:file|watch_file_user_provider):(.*)$`
	[[_, kind, path]] := regex.find_all_string_submatch_n(pattern, user_provider.value, 1)
}
