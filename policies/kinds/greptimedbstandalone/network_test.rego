package greptimedbstandalone_test

examples["port-clash"] := [
	{"spec": {"httpPort": 0, "rpcPort": 0}, "at": []},
	{"spec": {"httpPort": 4001, "rpcPort": 4000}, "at": []},
	{"spec": {"mysqlPort": 4000}, "at": ["spec.mysqlPort"], "says": "4000 is already spec.httpPort"},
	{"spec": {"httpPort": 4002, "mysqlPort": 0}, "at": ["spec.httpPort"], "says": "spec.mysqlPort"},
	{"spec": started(["--http-addr=10.0.0.1:80", "--mysql-addr=10.0.0.2:80"]), "at": []},
	{"spec": started(["--http-addr=0.0.0.0:4002"]), "at": ["spec.base.main.args[2]"], "says": "mysql.addr"},
	{"spec": started(["--http-addr=[::]:80", "--rpc-addr=[::]:80"]), "at": ["spec.base.main.args[2]", "spec.base.main.args[3]"]},
]

balancer(class) := {"service": {"type": "LoadBalancer", "loadBalancerClass": class}}

examples["service-invalid"] := [
	{"spec": balancer("a"), "at": []},
	{"spec": {"service": {"type": ""}}, "at": []},
	{"spec": {"service": {"type": "ExternalName"}}, "at": ["spec.service.type"]},
	{"spec": {"service": {"loadBalancerClass": "a"}}, "at": ["spec.service.loadBalancerClass"]},
]

examples["lb-class-immutable"] := [
	{"old_spec": {}, "spec": balancer("a"), "at": []},
	{"old_spec": balancer("a"), "spec": balancer("b"), "at": ["spec.service.loadBalancerClass"]},
	{"old_spec": {"service": {"type": "LoadBalancer"}}, "spec": balancer("b"), "at": ["spec.service.loadBalancerClass"]},
]
