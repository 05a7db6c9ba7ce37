package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apiutil "github.com/cert-manager/cert-manager/pkg/api/util"
	cmapi "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/cert-manager/cert-manager/pkg/util/pki"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"upfront.dev/upfront/internal/singleton"
)

// pollInterval is for a late certificate. cert-manager's kinds are not watched, since they may not be served.
const pollInterval = 5 * time.Second

// FollowSecret serves the certificate in a TLS Secret that something else, such
// as cert-manager, renews and makes trusted. The last good one stays in use.
func (s *Serving) FollowSecret(mgr manager.Manager, key client.ObjectKey) error {
	scheme := runtime.NewScheme()
	if err := cmapi.AddToScheme(scheme); err != nil {
		return err
	}
	options := client.Options{Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()}
	certManager, err := client.New(mgr.GetConfig(), options)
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
			untilOverdue, err = s.load(&secret)
			if err == nil {
				s.delay.Store(nil)
				return reconcile.Result{RequeueAfter: untilOverdue}, nil
			}
		}
		reason := fmt.Errorf("the Secret %s %w; %s", key, err, issuance(ctx, certManager, key))
		if s.setDelay(reason) {
			log.FromContext(ctx).Info("Waiting for the serving certificate", "secret", key, "reason", reason.Error())
		}
		return reconcile.Result{RequeueAfter: pollInterval}, nil
	}, singleton.Secret(key))
}

// load serves the Secret's certificate, even an overdue one. Its error continues a sentence about the Secret.
func (s *Serving) load(secret *corev1.Secret) (untilOverdue time.Duration, err error) {
	certificate, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return 0, fmt.Errorf("cannot be used (%w)", err)
	}
	s.set(&certificate)
	untilOverdue = time.Until(overdue(certificate.Leaf))
	if untilOverdue <= 0 {
		expiry := certificate.Leaf.NotAfter.Format(time.RFC3339)
		return 0, fmt.Errorf("has not been renewed, and is valid until %s", expiry)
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

// issuance says how far cert-manager has got with a Secret.
func issuance(ctx context.Context, reader client.Reader, secret client.ObjectKey) string {
	var certificates cmapi.CertificateList
	err := reader.List(ctx, &certificates, client.InNamespace(secret.Namespace))
	if meta.IsNoMatchError(err) {
		return "cert-manager is not installed"
	}
	if err != nil {
		return fmt.Sprintf("cert-manager's Certificates cannot be read: %v", err)
	}
	i := slices.IndexFunc(certificates.Items, func(c cmapi.Certificate) bool { return c.Spec.SecretName == secret.Name })
	if i < 0 {
		return "no Certificate of cert-manager names it"
	}
	certificate := &certificates.Items[i]
	condition := apiutil.GetCertificateCondition(certificate, cmapi.CertificateConditionIssuing)
	if condition == nil {
		condition = apiutil.GetCertificateCondition(certificate, cmapi.CertificateConditionReady)
	}
	if condition == nil {
		return fmt.Sprintf("Certificate %q has no status; check that cert-manager is running", certificate.Name)
	}
	request := latestRequest(ctx, reader, certificate)
	return fmt.Sprintf("Certificate %q says: %s; %s", certificate.Name, condition.Message, request)
}

// latestRequest tells of the CertificateRequest, since only that says what is wrong with the issuer.
func latestRequest(ctx context.Context, reader client.Reader, certificate *cmapi.Certificate) string {
	var list cmapi.CertificateRequestList
	if err := reader.List(ctx, &list, client.InNamespace(certificate.Namespace)); err != nil {
		return fmt.Sprintf("its CertificateRequests cannot be read: %v", err)
	}
	var latest *cmapi.CertificateRequest
	for i := range list.Items {
		request := &list.Items[i]
		isNewer := latest == nil || latest.CreationTimestamp.Before(&request.CreationTimestamp)
		if isNewer && metav1.IsControlledBy(request, certificate) {
			latest = request
		}
	}
	if latest == nil {
		return "it has no CertificateRequest yet"
	}
	var messages []string
	for _, condition := range latest.Status.Conditions {
		if condition.Type != cmapi.CertificateRequestConditionApproved {
			messages = append(messages, condition.Message)
		}
	}
	if len(messages) == 0 {
		issuer := latest.Spec.IssuerRef.Name
		return fmt.Sprintf("CertificateRequest %q waits for approval, or for its issuer %q", latest.Name, issuer)
	}
	return fmt.Sprintf("CertificateRequest %q says: %s", latest.Name, strings.Join(messages, ", "))
}
