package faults_test

import (
	"net/http"
	"strings"
	"sync"

	. "github.com/onsi/gomega"
)

// deletedWithinAPass has the reconciler miss a child before it hears that the resource has gone,
// as it may when the garbage collector is quick.
func deletedWithinAPass(r rig) {
	engine := r.sample("LMCacheEngine")
	r.Expect(r.create(engine)).To(Succeed())
	r.AwaitReady("lmcacheengine/" + engine.GetName())
	r.AwaitIdle()

	deleted, writes := make(chan error, 1), r.Writes()
	remove := sync.OnceFunc(func() { deleted <- r.Client.Delete(r.T.Context(), engine) })
	defer r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, apiServer http.Handler) {
		if request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, "/services/"+engine.GetName()) {
			remove()
		}
		apiServer.ServeHTTP(w, request)
	})()
	r.Run("delete", "service", engine.GetName())
	r.Eventually(deleted).Should(Receive(Succeed()))
	r.AwaitIdle()
	r.Expect(writes()).NotTo(ContainElement(ContainSubstring("/services/")))
}
