package greptimedbstandalone

import (
	"context"
	"maps"
	"slices"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
)

// The values that are files, and not keys of the config.
const (
	gcsKeyFile = "service-account-key"
	tlsCert    = corev1.TLSCertKey
	tlsKey     = corev1.TLSPrivateKeyKey
)

// secrets holds what db takes from Secrets.
type secrets struct {
	// values are by the config key that they fill, or by the name of their file.
	values map[string][]byte
	digest func(values ...[]byte) string
}

// secretUse maps each value that db takes from one Secret to its key there.
type secretUse struct {
	name string
	keys map[string]string
}

func secretUses(db *standalone) []secretUse {
	var uses []secretUse
	use := func(name string, keys map[string]string) {
		if name != "" {
			uses = append(uses, secretUse{name, keys})
		}
	}
	spec := effective(db).Spec
	if s3 := spec.ObjectStorage.S3; s3 != nil {
		use(s3.SecretName, map[string]string{
			"storage.access_key_id": "access-key-id", "storage.secret_access_key": "secret-access-key",
		})
	}
	if oss := spec.ObjectStorage.OSS; oss != nil {
		use(oss.SecretName, map[string]string{
			"storage.access_key_id": "access-key-id", "storage.access_key_secret": "access-key-secret",
		})
	}
	if blob := spec.ObjectStorage.AZBlob; blob != nil {
		use(blob.SecretName, map[string]string{
			"storage.account_name": "account-name", "storage.account_key": "account-key",
		})
	}
	if gcs := spec.ObjectStorage.GCS; gcs != nil {
		use(gcs.SecretName, map[string]string{gcsKeyFile: gcsKeyFile})
	}
	if kafka := spec.WAL.Kafka; kafka != nil && kafka.SASL != nil && kafka.SASL.SecretRef != nil {
		ref := kafka.SASL.SecretRef
		use(ref.Name, map[string]string{"wal.sasl.username": ref.UsernameKey, "wal.sasl.password": ref.PasswordKey})
	}
	if spec.TLS != nil {
		use(spec.TLS.SecretName, map[string]string{tlsCert: tlsCert, tlsKey: tlsKey})
	}
	return uses
}

func isFile(value string) bool { return value == gcsKeyFile || value == tlsCert || value == tlsKey }

func readSecrets(ctx context.Context, cluster *controllers.Cluster, db *standalone) (secrets, error) {
	read := secrets{values: map[string][]byte{}, digest: cluster.Digest}
	for _, use := range secretUses(db) {
		required := slices.Sorted(maps.Values(use.keys))
		data, err := cluster.Secret(ctx, client.ObjectKey{Namespace: db.Namespace, Name: use.name}, required...)
		if err != nil {
			return read, err
		}
		for _, value := range slices.Sorted(maps.Keys(use.keys)) {
			key := use.keys[value]
			if !isFile(value) && !utf8.Valid(data[key]) {
				return read, controllers.Stalled.Errorf(controllers.ReasonSecretIncomplete,
					"the key %q of Secret %q is not UTF-8 text, which TOML requires", key, use.name)
			}
			read.values[value] = data[key]
		}
	}
	return read, nil
}

func placeholderSecrets(db *standalone) secrets {
	const placeholder = "placeholder"
	made := secrets{values: map[string][]byte{}, digest: func(...[]byte) string { return placeholder }}
	for _, use := range secretUses(db) {
		for value := range use.keys {
			made.values[value] = []byte(placeholder)
		}
	}
	return made
}
