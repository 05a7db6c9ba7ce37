package serve

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

const delay = 5 * time.Second

// component is a manager or a server that runs until it is stopped or made to fail.
type component struct {
	manager.Manager

	elected, stopped chan struct{}
	fail             chan error
}

func newComponent() *component {
	return &component{elected: make(chan struct{}), stopped: make(chan struct{}), fail: make(chan error)}
}

func (c *component) Elected() <-chan struct{} { return c.elected }

func (c *component) Start(ctx context.Context) error {
	defer close(c.stopped)
	select {
	case <-ctx.Done():
		return nil
	case err := <-c.fail:
		return err
	}
}

type replica struct {
	*WithT

	drain       *drain
	mgr, server *component
	terminate   context.CancelFunc
	ended       chan error
}

// withReplica runs test on a fake clock, with a replica that is ready.
func withReplica(t *testing.T, test func(replica)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		ctx, terminate := context.WithCancel(t.Context())
		r := replica{NewWithT(t), &drain{delay: delay}, newComponent(), newComponent(), terminate, make(chan error, 1)}
		go func() { r.ended <- r.drain.run(ctx, r.mgr, r.server) }()
		synctest.Wait()
		r.Expect(r.drain.ready(nil)).To(Succeed())
		r.Expect(r.connectionHeader()).To(BeEmpty())
		test(r)
	})
}

func (r replica) connectionHeader() string {
	response := httptest.NewRecorder()
	r.drain.wrap(http.NotFoundHandler()).ServeHTTP(response, &http.Request{})
	return response.Header().Get("Connection")
}

func (r replica) expectDraining() {
	synctest.Wait()
	r.Expect(r.drain.ready(nil)).NotTo(Succeed())
	r.Expect(r.connectionHeader()).To(Equal("close"))
	r.Expect(r.server.stopped).NotTo(BeClosed())
}

// wait returns how long the replica went on, and its error.
func (r replica) wait() (time.Duration, error) {
	start := time.Now()
	err := <-r.ended
	r.Expect(r.mgr.stopped).To(BeClosed())
	r.Expect(r.server.stopped).To(BeClosed())
	return time.Since(start), err
}

func TestATerminatedReplicaAnswersForTheDelay(t *testing.T) {
	withReplica(t, func(r replica) {
		close(r.mgr.elected)
		r.terminate()
		r.expectDraining()
		r.Expect(r.mgr.stopped).NotTo(BeClosed())
		r.Expect(r.wait()).To(Equal(delay))
	})
}

var errFailed = errors.New("failed")

func TestAReplicaThatLosesTheLeaseAnswersUntilItIsSeenToBeUnready(t *testing.T) {
	withReplica(t, func(r replica) {
		close(r.mgr.elected)
		r.mgr.fail <- errFailed
		r.expectDraining()
		took, err := r.wait()
		r.Expect(err).To(MatchError(errFailed))
		r.Expect(took).To(Equal(unreadyAfter + delay))
	})
}

func TestTerminationShortensTheWaitAfterALostLease(t *testing.T) {
	withReplica(t, func(r replica) {
		close(r.mgr.elected)
		r.mgr.fail <- errFailed
		r.terminate()
		took, err := r.wait()
		r.Expect(err).To(MatchError(errFailed))
		r.Expect(took).To(Equal(delay))
	})
}

func TestAReplicaThatCannotStartEndsAtOnce(t *testing.T) {
	for _, failing := range []func(replica) *component{
		func(r replica) *component { return r.mgr },
		func(r replica) *component { return r.server },
	} {
		withReplica(t, func(r replica) {
			failing(r).fail <- errFailed
			took, err := r.wait()
			r.Expect(err).To(MatchError(errFailed))
			r.Expect(took).To(BeZero())
		})
	}
}
