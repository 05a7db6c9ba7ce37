package serve

import (
	"context"
	"errors"
	"net/http"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// drain keeps a replica answering after it is told to stop, because calls keep
// coming until the Service's endpoints have caught up.
type drain struct {
	delay    time.Duration
	stopping atomic.Bool
}

// unreadyAfter is how long the chart's readiness probe may take to notice. A pod that is being deleted needs no probe.
const unreadyAfter = 8 * time.Second

// run keeps the webhook server outside the manager, which stops all that it runs the moment that it loses the Lease.
func (d *drain) run(ctx context.Context, mgr manager.Manager, server manager.Runnable) error {
	managing, stopManager := context.WithCancel(d.after(ctx))
	defer stopManager()
	serving, stopServer := context.WithCancel(context.WithoutCancel(ctx))
	defer stopServer()
	served := make(chan error, 1)
	go func() {
		defer stopManager()
		served <- server.Start(serving)
	}()

	err := mgr.Start(managing)
	select {
	case <-mgr.Elected():
		if err != nil {
			// The controllers and the health port have stopped. Calls come until the pod is seen to be unready.
			log.Log.Error(err, "Draining", "delay", (unreadyAfter + d.delay).String())
			d.stopping.Store(true)
			select {
			case <-time.After(unreadyAfter + d.delay):
			case <-managing.Done():
			}
		}
	default:
	}
	stopServer()
	return errors.Join(err, <-served)
}

// after returns a context that ends the delay after ctx does.
func (d *drain) after(ctx context.Context) context.Context {
	delayed, cancel := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() {
		log.Log.Info("Draining", "delay", d.delay.String())
		d.stopping.Store(true)
		time.AfterFunc(d.delay, cancel)
	})
	return delayed
}

func (d *drain) ready(*http.Request) error {
	if d.stopping.Load() {
		return errors.New("stopping")
	}
	return nil
}

// wrap sheds kept-alive connections while there is time. Closing one at the end
// could cross a request, which the API server would not retry.
func (d *drain) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if d.stopping.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
