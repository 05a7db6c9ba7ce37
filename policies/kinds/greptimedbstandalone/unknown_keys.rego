package greptimedbstandalone

import data.lib.images

# METADATA
# title: The database knows every key in spec.config
# description: It ignores others in silence. This only warns, since the list is that of v1.1.4 and versions differ.
# custom:
#   fix: Correct the spelling, or move the key to its table.
warn["toml-unknown-key"] contains unknown_key_finding(entry_of(key), key.name) if some key in troubled.unknown

# Undefined for a key that the image's release still has.
unknown_key_finding(entry, name) := finding_at(entry, problem, retired_hint(retired_keys[name])) if {
	assumed_release >= retired_keys[name].until
	problem := sprintf("is ignored from GreptimeDB %s", [images.version_text(retired_keys[name].until)])
}

unknown_key_finding(entry, name) := object.union(finding, {"did_you_mean": {"word": word, "choices": choices}}) if {
	not retired_keys[name]
	word := last_word(entry, name)
	table := trim_suffix(name, word)
	problem := sprintf("is not a key of GreptimeDB %s, which ignores it", [reference])
	finding := finding_at(entry, problem, unknown_key_hint(table, word))
	choices := object.get(names_by_table, table, set())
}

# A quoted key may have dots of its own.
last_word(entry, name) := found if {
	found := entry.key[count(entry.key) - 1]
} else := last_step(name)

last_step(name) := regex.replace(name, `^.*\.`, "")

# The keys of each table, by the table's name and its final dot.
names_by_table[trim_suffix(name, last)] contains last if {
	some name, _ in definitions
	last := last_step(name)
}

unknown_key_hint(table, word) := sprintf("did you mean %s?", [concat(" or ", array.slice(likely, 0, 3))]) if {
	homes := [concat("", [other, word]) | some other, names in names_by_table; word in names]
	likely := likely_homes(split(table, ".")[0], homes)
	likely != []
} else := "check its spelling and its table"

# A word that several sections share, such as addr, means something else in each.
likely_homes(_, homes) := homes if {
	count(homes) == 1
}

likely_homes(section, homes) := [home | some home in homes; startswith(home, section)] if count(homes) != 1

retired_hint(key) := found if {
	found := sprintf("use %s", [key.successor])
} else := "remove it"

# The keys that earlier releases documented, with the first release that does not.
retired_keys := data.kinds.greptimedbstandalone.retired_config_keys # regal ignore:unresolved-reference
