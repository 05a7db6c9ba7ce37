package greptimedbstandalone

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"upfront.dev/upfront/api/greptime/v1alpha1"
	"upfront.dev/upfront/internal/language"
)

const (
	configFile = "config.toml"

	configHashAnnotation = "controller.greptime.io/config-hash"
	tlsHashAnnotation    = "upfront.dev/tls-hash"
)

// table is TOML whose keys only the database knows.
type table = map[string]any

// config is the database's configuration.
//
// Credentials go into the file and not into variables, because the database
// converts a variable that reads as a number or a boolean, and then fails for want of a string.
type config struct {
	// public is config.toml without credentials.
	public string
	// private holds the complete config.toml and other secret files. It is nil without credentials.
	private map[string][]byte
	// rollout holds the pod annotations that replace the pod when its files change.
	rollout map[string]string
}

func renderConfig(db *standalone, secrets secrets) (config, error) {
	keys := generatedKeys(db)
	if _, found := secrets.values[gcsKeyFile]; found {
		keys["storage.credential_path"] = path.Join(configDir, gcsKeyFile)
	}
	public, err := mergeConfig(db, keys, dropCredentials)
	if err != nil {
		return config{}, err
	}
	for name, value := range secrets.values {
		if !isFile(name) {
			keys[name] = string(value)
		}
	}
	complete, err := mergeConfig(db, keys, func(table) {})
	if err != nil {
		return config{}, err
	}

	sum := sha256.Sum256(public)
	c := config{public: string(public), rollout: map[string]string{configHashAnnotation: hex.EncodeToString(sum[:])}}
	if gcsKey := secrets.values[gcsKeyFile]; gcsKey != nil || string(complete) != c.public {
		c.private = map[string][]byte{configFile: complete}
		if gcsKey != nil {
			c.private[gcsKeyFile] = gcsKey
		}
		c.rollout[configHashAnnotation] = secrets.digest(complete, gcsKey)
	}
	if db.Spec.TLS != nil {
		c.rollout[tlsHashAnnotation] = secrets.digest(secrets.values[tlsCert], secrets.values[tlsKey])
	}
	return c, nil
}

// mergeConfig returns spec.config with the generated keys merged in, after edit has changed the result.
func mergeConfig(db *standalone, generated table, edit func(table)) ([]byte, error) {
	parsed, err := language.Parse(language.TOML, db.Spec.Config)
	if err != nil {
		return nil, fmt.Errorf("spec.config: %w", err)
	}
	merged := parsed.Value.(table)
	overwrite := db.Spec.ConfigMergeStrategy == v1alpha1.ConfigMergeStrategyOperatorFirst
	for _, key := range slices.Sorted(maps.Keys(generated)) {
		setKey(merged, key, generated[key], overwrite)
	}
	edit(merged)
	return toml.Marshal(merged)
}

// setKey treats value as a whole, even if it is an array or a table.
func setKey(into table, key string, value any, overwrite bool) {
	name, rest, nested := strings.Cut(key, ".")
	existing, taken := into[name]
	inner, isTable := existing.(table)
	_, onlyEnsures := value.(emptyTable)
	switch {
	case isTable && nested:
		setKey(inner, rest, value, overwrite)
	case isTable && onlyEnsures, taken && !overwrite:
	case nested:
		inner = table{}
		into[name] = inner
		setKey(inner, rest, value, overwrite)
	case onlyEnsures:
		into[name] = table{}
	default:
		into[name] = value
	}
}

// What is kept out of the ConfigMap, also when spec.config sets it.
// A test holds it to what the policy warns of.
var (
	credentialKeys = []string{
		"wal.sasl.username", "wal.sasl.password",
		"storage.access_key_id", "storage.secret_access_key", "storage.access_key_secret",
		"storage.account_key", "storage.sas_token", "storage.credential",
		"storage.providers.access_key_id", "storage.providers.secret_access_key", "storage.providers.access_key_secret",
		"storage.providers.account_key", "storage.providers.sas_token", "storage.providers.credential",
	}
	headerTables     = []string{"logging.otlp_headers", "export_metrics.remote_write.headers"}
	credentialHeader = regexp.MustCompile(`(?i)auth|cookie|credential|dsn|key|pass|secret|signature|team|token`)
	fileOfUsers      = regexp.MustCompile(`^(static_user_provider:file|watch_file_user_provider):`)
)

func dropCredentials(config table) {
	for _, key := range credentialKeys {
		visit(config, key, func(parent table, name string) { delete(parent, name) })
	}
	for _, key := range headerTables {
		visit(config, key, dropCredentialHeaders)
	}
	provider, _ := config["user_provider"].(string)
	if strings.Contains(provider, "=") && !fileOfUsers.MatchString(provider) {
		delete(config, "user_provider")
	}
}

// dropCredentialHeaders works on a copy, since the generated headers go into the complete config too.
func dropCredentialHeaders(parent table, name string) {
	if headers, isTable := parent[name].(table); isTable {
		headers = maps.Clone(headers)
		maps.DeleteFunc(headers, func(header string, value any) bool {
			return value != "" && credentialHeader.MatchString(header)
		})
		parent[name] = headers
	}
}

// visit calls do for each table in which the dotted key would stand, following arrays of tables.
func visit(from any, key string, do func(parent table, name string)) {
	switch node := from.(type) {
	case []any:
		for _, item := range node {
			visit(item, key, do)
		}
	case table:
		if name, rest, nested := strings.Cut(key, "."); nested {
			visit(node[name], rest, do)
		} else {
			do(node, name)
		}
	}
}
