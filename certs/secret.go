package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	cmapi "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/cert-manager/cert-manager/pkg/util/pki"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/singleton"
)

// recheckDelayed is how often a late certificate is asked after. cert-manager's kinds are not watched, since they may not be served.
const recheckDelayed = 5 * time.Second

// FollowSecret serves the certificate in a TLS Secret that something else, such
// as cert-manager, renews and makes trusted. The last good one stays in use.
func (s *Serving) FollowSecret(mgr manager.Manager, key client.ObjectKey) error {
	scheme := runtime.NewScheme()
	if err := cmapi.AddToScheme(scheme); err != nil {
		return err
	}
	certManager, err := client.New(mgr.GetConfig(), client.Options{Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return err
	}
	return singleton.AddController(mgr, controllerName, func(ctx context.Context) (reconcile.Result, error) {
		var secret corev1.Secret
		err := mgr.GetAPIReader().Get(ctx, key, &secret)
		switch {
		case apierrors.IsNotFound(err):
			err = errors.New("does not exist")
		case err != nil:
			s.setDelay(err)
			return reconcile.Result{}, err
		default:
			var untilOverdue time.Duration
			if untilOverdue, err = s.load(&secret); err == nil {
				s.delay.Store(nil)
				return reconcile.Result{RequeueAfter: untilOverdue}, nil
			}
		}
		if reason := fmt.Errorf("the Secret %s %w; %s", key, err, issuance(ctx, certManager, key)); s.setDelay(reason) {
			log.FromContext(ctx).Info("Waiting for the serving certificate", "secret", key, "reason", reason.Error())
		}
		return reconcile.Result{RequeueAfter: recheckDelayed}, nil
	}, singleton.Secret(key))
}

// load serves the Secret's certificate, even an overdue one. Its error continues a sentence about the Secret.
func (s *Serving) load(secret *corev1.Secret) (untilOverdue time.Duration, err error) {
	certificate, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return 0, fmt.Errorf("cannot be used (%w)", err)
	}
	s.set(&certificate)
	if untilOverdue = time.Until(overdue(certificate.Leaf)); untilOverdue <= 0 {
		return 0, fmt.Errorf("has not been renewed, and is valid until %s", certificate.Leaf.NotAfter.Format(time.RFC3339))
	}
	return untilOverdue, nil
}

// overdue is when a quarter of a certificate's life is left. cert-manager renews it with a third left.
func overdue(certificate *x509.Certificate) time.Time {
	at, err := pki.RenewalTime(certificate.NotBefore, certificate.NotAfter, nil, new(int32(25)), nil)
	if err != nil {
		return certificate.NotAfter
	}
	return at.Time
}
