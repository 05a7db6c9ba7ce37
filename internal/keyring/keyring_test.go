package keyring

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
)

func TestANewKeyIsRandomAndOfTheLatestVersion(t *testing.T) {
	g := NewWithT(t)
	g.Expect(Generate()).NotTo(Equal(Generate()))
	g.Expect(Generate().Version()).To(Equal(2))
	g.Expect(Key("an earlier key, v2: or not").Version()).To(Equal(1))
}

// Stored stamps and annotations are digests, so the format can never change.
func TestADigestIsAnHMACOfPartsThatFollowTheirLengths(t *testing.T) {
	const want = "bcdbf01c63ddcdecd415af99774cf7c3965ce7efd5361040fbb1b4f54558d51a"
	NewWithT(t).Expect(Key("key").Digest("stamp", []byte("a"), []byte("bc"))).To(Equal(want))
}

func TestADigestDependsOnTheKeyThePurposeAndWhereEachPartEnds(t *testing.T) {
	key := Key("key")
	digests := []string{
		key.Digest("stamp", []byte("a"), []byte("bc")),
		Key("other").Digest("stamp", []byte("a"), []byte("bc")),
		key.Digest("child", []byte("a"), []byte("bc")),
		key.Digest("stamp", []byte("ab"), []byte("c")),
		key.Digest("stampa", []byte("bc")),
		key.Digest("stamp", []byte("a"), []byte("bc"), nil),
	}
	NewWithT(t).Expect(sets.New(digests...)).To(HaveLen(len(digests)))
}
