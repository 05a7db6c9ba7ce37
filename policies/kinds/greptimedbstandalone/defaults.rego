# METADATA
# title: GreptimeDBStandalone
# description: A single-node GreptimeDB database, with its TOML config and the Secrets that it names.
package greptimedbstandalone

# METADATA
# description: Probes are not here. They follow httpPort, so they are worked out when rendering.
# entrypoint: true
defaults contains {"path": ["spec"], "value": default_spec}

default_spec := {
	"httpPort": 4000,
	"rpcPort": 4001,
	"mysqlPort": 4002,
	"postgreSQLPort": 4003,
	"replicas": 1,
	"enableIPv6": false,
	"service": {"type": "ClusterIP"},
	"rollingUpdate": {"partition": 0, "maxUnavailable": 1},
	"datanodeStorage": {
		"dataHome": "/data/greptimedb",
		"fs": {
			"name": "datanode",
			"storageSize": "10Gi",
			"mountPath": "/data/greptimedb",
			"storageRetainPolicy": "Retain",
		},
	},
	"logging": {
		"level": "info",
		"format": "text",
		"logsDir": "/data/greptimedb/logs",
		"persistentWithData": false,
		"onlyLogToStdout": false,
	},
	"slowQuery": {
		"enabled": true,
		"recordType": "system_table",
		"threshold": "30s",
		"sampleRatio": "1.0",
		"ttl": "90d",
	},
	"configMergeStrategy": "ConfigMergeStrategyInjectedDataFirst",
}

spec := input.object.spec

old_spec := input.old_object.spec

# The value at path in a spec, where 0 and "" stand for the default.
setting(of, path) := value if {
	value := object.get(of, path, "")
	not value in {0, ""}
} else := object.get(default_spec, path, "")
