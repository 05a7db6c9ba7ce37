package greptimedbstandalone_test

users(text) := config({"user_provider": text})

logins(text) := users(concat("", ["static_user_provider:cmd:", text]))

at_users := ["spec.config: user_provider"]

examples["user-provider"] := [
	{"facts": logins("a=b,c:readonly=plain:d"), "at": []},
	{"facts": logins(concat("", ["a=pbkdf2_sha256:4096:ab:", crypto.sha256("")])), "at": []},
	{"facts": users("watch_file_user_provider:/users"), "at": []},
	{"spec": extra(["--user-provider", "$(USERS)"]), "facts": users("static"), "at": []},
	{"spec": release("v0.17.2"), "facts": logins("a=b=="), "at": []},
	{"facts": users("static"), "at": at_users},
	{"facts": users("static:cmd:a=b"), "at": at_users},
	{"spec": main({"image": "example.com/own"}), "facts": users("ldap_user_provider:/a"), "at": at_users, "severity": "warning"},
	{"facts": users("static_user_provider:a=b"), "at": at_users},
	{"facts": logins("a=b,c"), "at": at_users, "says": "number 2"},
	{"facts": logins("a=b=="), "at": at_users},
	{"facts": logins("a=mysql_native_password:ab"), "at": at_users},
	{"spec": variable("USER_PROVIDER", ""), "at": [first_variable]},
]
