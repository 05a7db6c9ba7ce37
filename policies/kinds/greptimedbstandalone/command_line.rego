package greptimedbstandalone

import data.lib.paths

# The flags of "greptime standalone start". Spellings of one flag set the same thing, which is mostly a config key.
known_flags := {
	"--http-addr": {"sets": "http.addr"},
	"--grpc-bind-addr": {"sets": "grpc.bind_addr", "since": [1, 1, 0]},
	"--rpc-bind-addr": {"sets": "grpc.bind_addr", "since": [0, 12, 0]},
	"--rpc-addr": {"sets": "grpc.bind_addr"},
	"--mysql-addr": {"sets": "mysql.addr"},
	"--postgres-addr": {"sets": "postgres.addr"},
	"--opentsdb-addr": {"sets": "opentsdb.addr", "until": [0, 8, 0]},
	"--prom-addr": {"sets": "prom.addr", "until": [0, 4, 0]},
	"--influxdb-enable": {"sets": "influxdb.enable", "switch": true},
	"-i": {"sets": "influxdb.enable", "switch": true},
	"--config-file": {"sets": "config_file"},
	"-c": {"sets": "config_file"},
	"-ic": {"sets": "config_file"},
	"--tls-mode": {"sets": "tls.mode"},
	"--tls-cert-path": {"sets": "tls.cert_path"},
	"--tls-key-path": {"sets": "tls.key_path"},
	"--tls-watch": {"sets": "tls.watch", "switch": true, "since": [1, 0, 0]},
	"--user-provider": {"sets": "user_provider"},
	"--env-prefix": {"sets": "env_prefix", "since": [0, 3, 0]},
	"--data-home": {"sets": "storage.data_home", "since": [0, 4, 4]},
	"--log-dir": {"sets": "logging.dir", "global": true},
	"--log-level": {"sets": "logging.level", "global": true},
	"--tokio-console-addr": {"sets": "tracing.tokio_console_addr", "global": true},
}

args_replaced if count(spec.base.main.args) > 0

# Another program gets the arguments first, and may do anything with them.
is_wrapped if {
	spec.base.main.command[0]
	not regex.match(`(^|/)greptime$`, spec.base.main.command[0])
} else if {
	args_replaced
	not spec.base.main.command[0]
	not is_official
}

# The command line after the program, without the generated flags. It is empty if the author adds nothing to it.
default words := []

words := array.concat(command_words, paths.children(main, "args")) if {
	args_replaced
	not is_wrapped
} else := array.flatten([command_words, generated_words, paths.children(main, "extraArgs")]) if {
	object.filter(spec.base.main, ["command", "extraArgs"]) != {}
	not args_replaced
}

command_words := [word | not is_wrapped; some i, word in paths.children(main, "command"); i > 0]

generated_words := [{"path": ["spec", "base", "main", "command"], "value": word} | some word in ["standalone", "start"]]

# The flags among the words, by position. The database takes no value that starts with a dash,
# so each word can be read from itself and its neighbour.
# regal ignore:prefer-set-or-object-rule
options := {i: object.union({"path": word.path, "source": "flag"}, spelt(word.value)) |
	some i, word in words
	regex.match(`^-.`, word.value)
}

spelt(word) := {"subject": spelling, "attached": value} if {
	[[_, long, short, value]] := regex.find_all_string_submatch_n(`(?s)^(?:(--[^=]*)=|(-i?c)=?)(.*)$`, word, 1)
	spelling := concat("", [long, short])
	spelling != word
} else := {"subject": word}

takes_next(i) if {
	option := options[i]
	not option.attached
	not known_flags[option.subject].switch
	option.subject != "--"
}

argument(i) := found if {
	found := options[i].attached
} else := words[i + 1].value if {
	takes_next(i)
	not options[i + 1]
}

# The positions of the words that are neither flags nor their values.
operands := [i | some i, _ in words; not options[i]; not takes_next(i - 1)]

start_position := operands[1] if [words[operands[0]].value, words[operands[1]].value] == ["standalone", "start"]

# The kubelet replaces $(NAME), and turns $$ into $.
is_expanded(text) if regex.match(`\$[($]`, text)

# The positions at which each flag is given, by what it sets.
# regal ignore:prefer-set-or-object-rule
flag_positions := {sets: positions |
	start_position
	some sets in {known_flags[option.subject].sets | some option in options}
	positions := sort([i | some i, option in options; known_flags[option.subject].sets == sets])
}

# regal ignore:prefer-set-or-object-rule
own_flags := {sets: flag_entry(max(positions)) | some sets, positions in flag_positions; not generated_flags[sets]}

flag_entry(i) := object.union(options[i], {"value": true}) if {
	known_flags[options[i].subject].switch
} else := object.union(options[i], {"value": argument(i)}) if {
	not is_expanded(argument(i))
} else := options[i]

config_path := "/etc/greptimedb/config.toml"

# The flags that the reconciler passes, by what they set. A Go test compares the two.
generated_flags := {} if {
	args_replaced
} else := object.union(usual_flags, tls_flags) if {
	spec.tls
} else := usual_flags

usual_flags := {
	"grpc.bind_addr": {"path": ["spec", "rpcPort"], "source": "spec", "subject": ""},
	"http.addr": {"path": ["spec", "httpPort"], "source": "spec", "subject": ""},
	"mysql.addr": {"path": ["spec", "mysqlPort"], "source": "spec", "subject": ""},
	"postgres.addr": {"path": ["spec", "postgreSQLPort"], "source": "spec", "subject": ""},
	"config_file": {"path": ["spec", "config"], "source": "spec", "subject": "", "value": config_path},
}

tls_flags := {
	"tls.mode": {"path": ["spec", "tls"], "source": "spec", "subject": "", "value": "require"},
	"tls.cert_path": {"path": ["spec", "tls"], "source": "spec", "subject": "", "value": "/etc/greptimedb/tls/tls.crt"},
	"tls.key_path": {"path": ["spec", "tls"], "source": "spec", "subject": "", "value": "/etc/greptimedb/tls/tls.key"},
}

flags := object.union(own_flags, generated_flags)

# The config keys that the flags set. An address also turns its server on.
flag_entries := object.union_n([
	flags,
	{"mysql.enable": object.union(flag, {"value": true}) | flag := flags["mysql.addr"]},
	{"postgres.enable": object.union(flag, {"value": true}) | flag := flags["postgres.addr"]},
	tls_entries,
])

# A wrapper is taken to pass the rendered file on.
file_is_read if {
	not args_replaced
	not file_is_covered
} else if {
	names_rendered_file
	not file_is_covered
}

names_rendered_file if is_wrapped

names_rendered_file if resolved(flags.config_file.value) == config_path

file_is_covered if spec.base.main.volumeMounts[_].mountPath == config_path

has_own_file if {
	not file_is_read
	flags.config_file
}
