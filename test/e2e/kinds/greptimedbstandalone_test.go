package kinds_test

import (
	"fmt"
	"testing"

	"upfront.dev/upfront/test/e2e"
)

const (
	databaseKind = "GreptimeDBStandalone"
	dbChild      = "db-standalone"
	base         = `base: {main: {image: "greptime/greptimedb:v1.1.4"}}`
	s3           = `objectStorage: {s3: {bucket: b, region: r, root: x, secretName: keys}}`
)

// db is the manifest of gts/db, with spec in flow style.
func db(spec string) string { return namedDatabase("db", spec) }

func namedDatabase(name, spec string) string {
	return fmt.Sprintf("apiVersion: greptime.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", databaseKind,
		name, spec)
}

func keys(secretKey string) string {
	return fmt.Sprintf("apiVersion: v1\nkind: Secret\nmetadata: {name: keys}\n"+
		"stringData: {access-key-id: id, secret-access-key: %q}\n", secretKey)
}

// runningDatabase returns a new scope in which gts/db is ready.
func runningDatabase(t *testing.T, manifest string) *e2e.Scope {
	t.Helper()
	return running(t, "gts/db", manifest)
}
