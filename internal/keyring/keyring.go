// Package keyring holds the one secret key that upfront's replicas share.
package keyring

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Key makes digests that others can neither forge nor test guesses against.
type Key []byte

// versionMark starts the keys of version 2. A key has the version, since it lasts as long as the stamps that it made.
const versionMark = "v2:"

// Generate returns a new key, of the latest version.
func Generate() Key { return Key(versionMark + rand.Text() + rand.Text()) }

// Version says in which format the key makes stamps.
func (k Key) Version() int {
	if bytes.HasPrefix(k, []byte(versionMark)) {
		return 2
	}
	return 1
}

// Digest is a keyed hash of parts. Digests of different purposes never match.
func (k Key) Digest(purpose string, parts ...[]byte) string {
	mac := hmac.New(sha256.New, k)
	for _, part := range append([][]byte{[]byte(purpose)}, parts...) {
		mac.Write(binary.BigEndian.AppendUint64(nil, uint64(len(part))))
		mac.Write(part)
	}
	return hex.EncodeToString(mac.Sum(nil))
}
