package keysecret

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/testutil"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/internal/keyring"
	"upfront.dev/upfront/internal/metrics"
)

// apiServer has the key's Secret and the Lease, or lacks them.
type apiServer struct {
	client.Client

	secret *corev1.Secret
	// leaseVersion is nil if no replica has ever led.
	leaseVersion        func() string
	beforeCreate        func()
	secretErr, leaseErr error
}

func (s *apiServer) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	notFound := apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	if lease, isLease := into.(*coordinationv1.Lease); isLease {
		if s.leaseVersion == nil {
			return cmp.Or[error](s.leaseErr, notFound)
		}
		lease.ResourceVersion = s.leaseVersion()
		return nil
	}
	if s.secret == nil {
		return cmp.Or[error](s.secretErr, notFound)
	}
	s.secret.DeepCopyInto(into.(*corev1.Secret))
	return nil
}

func (s *apiServer) Create(_ context.Context, object client.Object, _ ...client.CreateOption) error {
	if s.beforeCreate != nil {
		s.beforeCreate()
	}
	if s.secret != nil {
		return apierrors.NewAlreadyExists(schema.GroupResource{}, object.GetName())
	}
	s.secret = object.(*corev1.Secret)
	return nil
}

func (s *apiServer) put(key keyring.Key) {
	s.secret = &corev1.Secret{Data: map[string][]byte{dataKey: key}}
}

func (s *apiServer) key() keyring.Key { return s.secret.Data[dataKey] }

func TestTheFirstReplicaMakesTheKeyAndTheNextReadsIt(t *testing.T) {
	g, server := NewWithT(t), &apiServer{}
	key, err := (&store{live: server}).load(t.Context())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(key).To(And(Not(BeEmpty()), Equal(server.key())))
	g.Expect(server.secret.Immutable).To(HaveValue(BeTrue()))
	g.Expect((&store{live: server}).load(t.Context())).To(Equal(key))
}

func TestTheLoserOfARaceTakesTheWinnersKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, winners := &apiServer{}, keyring.Generate()
		server.beforeCreate = func() { server.put(winners) }
		NewWithT(t).Expect((&store{live: server}).load(t.Context())).To(Equal(winners))
	})
}

func TestNoKeyIsMadeWhileTheLeaseIsRenewed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server, leaders, start := &apiServer{}, keyring.Generate(), time.Now()
		server.leaseVersion = func() string {
			if time.Since(start) > 10*abandonedAfter {
				server.put(leaders)
			}
			return time.Now().Truncate(abandonedAfter / 2).String()
		}
		NewWithT(t).Expect((&store{live: server}).load(t.Context())).To(Equal(leaders))
	})
}

func TestAKeyIsMadeOnceTheLeaseIsAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := NewWithT(t), time.Now()
		server := &apiServer{leaseVersion: func() string { return "1" }}
		key, err := (&store{live: server}).load(t.Context())
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(key).To(Equal(server.key()))
		g.Expect(time.Since(start)).To(Equal(abandonedAfter))
	})
}

func TestAFailedReadMakesNoKey(t *testing.T) {
	g, unavailable := NewWithT(t), errors.New("unavailable")
	for _, server := range []*apiServer{{secretErr: unavailable}, {leaseErr: unavailable}} {
		_, err := (&store{live: server}).load(t.Context())
		g.Expect(err).To(MatchError(unavailable))
		g.Expect(server.secret).To(BeNil())
	}
}

func TestAShortKeyIsRefusedAndNotQuoted(t *testing.T) {
	server := &apiServer{}
	server.put(keyring.Key("hunter2"))
	_, err := Setup(t.Context(), nil, server, client.ObjectKey{Namespace: "ns"})
	NewWithT(t).Expect(err).To(MatchError(`the key "key" of Secret ns/upfront-key must have 32 bytes or more`))
}

func TestADeletedKeyIsRestoredAndAReplacedOneOnlyReported(t *testing.T) {
	g, server := NewWithT(t), &apiServer{}
	s, ours, other := &store{live: server}, keyring.Generate(), keyring.Generate()
	server.put(other)
	g.Expect(s.restore(t.Context(), ours)).To(Succeed())
	g.Expect(server.key()).To(Equal(other))
	g.Expect(testutil.ToFloat64(metrics.KeyReplaced)).To(Equal(1.0))

	server.secret = nil
	g.Expect(s.restore(t.Context(), ours)).To(Succeed())
	g.Expect(server.key()).To(Equal(ours))

	// The restored Secret brings another pass.
	g.Expect(s.restore(t.Context(), ours)).To(Succeed())
	g.Expect(testutil.ToFloat64(metrics.KeyReplaced)).To(BeZero())
}
