package greptimedbstandalone

import data.lib.hosts

# Each server's address key, and the port on which it listens by default.
servers := {
	"http": {"address": "http.addr", "port": "4000"},
	"grpc": {"address": "grpc.bind_addr", "port": "4001"},
	"mysql": {"address": "mysql.addr", "port": "4002"},
	"postgres": {"address": "postgres.addr", "port": "4003"},
}

is_enabled(server) if server in {"http", "grpc"}

is_enabled(server) if value_or(concat(".", [server, "enable"]), true) == true

# The addresses are the author's only where args replaces the generated flags.
own_addresses[server] := text_override(listener.address) if {
	args_replaced
	not is_wrapped
	some server, listener in servers
	is_enabled(server)
}

# The host and the port. The database resolves no names.
socket(text) := [host, port] if {
	pattern := `^(?:([0-9.]+)|\[([^\]%]*:[^\]%]*)(?:%\d+)?\]):0*(\d{1,5})$`
	[[_, ipv4, ipv6, port]] := regex.find_all_string_submatch_n(pattern, text, 1)
	host := concat("", [ipv4, ipv6])
	hosts.is_host(host)
	to_number(port) <= 65535
}

deny["config-value"] contains fault(entry, "is not an IP address with a port", `write it like "0.0.0.0:4000"`) if {
	some entry in own_addresses
	not socket(entry.value)
}

deny["config-value"] contains fault(entry, "is the address that the database reserves", "choose another port") if {
	entry := own_flags["grpc.bind_addr"]
	entry.value == "127.0.0.1:3001"
}

deny["port-clash"] contains fault(entry, sprintf("has the port of %s", [other.address]), "choose another port") if {
	some server, entry in own_addresses
	some name, other in object.remove(servers, [server])
	is_enabled(name)
	overlap(socket(entry.value), socket_of(other))
}

socket_of(server) := ["127.0.0.1", server.port] if {
	not overrides[server.address]
	not has_own_file
	not imports_variables
} else := socket(text_override(server.address).value)

overlap([host, port], [other_host, port]) if {
	port != "0"
	count({host, other_host} - {"0.0.0.0"}) < 2
	contains(host, ":") == contains(other_host, ":")
}
