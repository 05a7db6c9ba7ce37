package servicepackage_test

beside_lamps(group, names) := defining([
	object.union(lamps, {"spec": {"names": {"shortNames": ["lp"]}}}),
	object.union(lamps, {
		"metadata": {"name": concat(".", ["bulbs", group])},
		"spec": {"group": group, "names": object.union({"kind": "Bulb", "plural": "bulbs"}, names)},
	}),
])

second_crd := at(["customResourceDefinitions[1]"])

examples["crd-name-clash"] := [
	{"facts": beside_lamps("example.com", {"shortNames": ["bulb", "lamplist"]}), "at": []},
	{"facts": beside_lamps("example.org", {"kind": "Lamp", "shortNames": ["lp"]}), "at": []},
	{"facts": defining([lamps, lamps]), "at": []},
	{"facts": beside_lamps("example.com", {"kind": "LampList"}), "at": second_crd, "says": `kind name "LampList"`},
	{"facts": beside_lamps("example.com", {"listKind": "Lamp"}), "at": second_crd, "says": `kind name "Lamp"`},
	{"facts": beside_lamps("example.com", {"kind": "LAMP"}), "at": second_crd, "says": `resource name "lamp"`},
	{"facts": beside_lamps("example.com", {"singular": "lp"}), "at": second_crd, "says": `resource name "lp"`},
	{"facts": beside_lamps("example.com", {"shortNames": ["lamps"]}), "at": second_crd, "says": `"lamps.example.com"`},
]
