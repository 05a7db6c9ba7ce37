// Package metrics declares what upfront exports. No label takes its values
// from an object: they are kinds, rule IDs and fixed words.
package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
)

var factory = promauto.With(ctrlmetrics.Registry)

// The metrics; each one's help says what it counts.
var (
	Verdicts = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "upfront_admission_verdicts_total",
		Help: "Requests judged, by verdict: admitted, warned, refused or error.",
	}, []string{"kind", "verdict"})

	Findings = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "upfront_admission_findings_total",
		Help: "Findings in replies, by rule and severity.",
	}, []string{"kind", "rule", "severity"})

	stepDuration = factory.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "upfront_admission_step_duration_seconds",
		Help:    "Time in each step of the pipeline: defaults, schema, needs, facts, rules, waivers or rehearsal.",
		Buckets: prometheus.ExponentialBuckets(0.0001, 4, 9),
	}, []string{"kind", "step"})

	regoFallbacks = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "upfront_rego_fallbacks_total",
		Help: "Times that OPA's slower evaluator took over: for a query that is unsupported, " +
			"or an evaluation in which a plan met an error.",
	}, []string{"reason"})
	RegoUnsupported = regoFallbacks.WithLabelValues("unsupported")
	RegoFailed      = regoFallbacks.WithLabelValues("error")

	Reconciles = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "upfront_reconciles_total",
		Help: "Passes of the convergence loop, by result: applied, waiting, stalled or failed.",
	}, []string{"kind", "result"})

	ReconcileDuration = factory.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "upfront_reconcile_duration_seconds",
		Help:    "Time in one pass of the convergence loop.",
		Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
	}, []string{"kind"})

	Resources = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_resources",
		Help: "Resources by the condition that holds: Ready, Reconciling or Stalled. Only the leader reports it.",
	}, []string{"kind", "condition"})

	AuditFailures = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_audit_failures",
		Help: "Faults in stored objects, by rule. Only the leader reports it.",
	}, []string{"kind", "rule"})

	AuditWarnings = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_audit_warnings",
		Help: "Warnings about stored objects, by rule. Only the leader reports it.",
	}, []string{"kind", "rule"})

	AuditSkipped = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_audit_skipped",
		Help: "Findings in stored objects that are waived or silenced, by rule. Only the leader reports it.",
	}, []string{"kind", "rule"})

	AuditErrors = factory.NewGauge(prometheus.GaugeOpts{
		Name: "upfront_audit_errors",
		Help: "Kinds that the audit cannot list, and stored objects that it cannot judge. Only the leader reports it.",
	})

	policies = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_policies",
		Help: "Policies by the reason of their Ready condition, which is InForce if they are ready. " +
			"Only the leader reports it.",
	}, []string{"reason"})

	CertificateExpiry = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_certificate_expiry_timestamp_seconds",
		Help: "When the serving certificate, or the self-managed CA that signed it, expires.",
	}, []string{"certificate"})

	KeyReplaced = factory.NewGauge(prometheus.GaugeOpts{
		Name: "upfront_key_replaced",
		Help: "1 while the Secret upfront-key holds another key than this replica uses.",
	})

	UnknownCallers = factory.NewCounter(prometheus.CounterOpts{
		Name: "upfront_unknown_callers_total",
		Help: "Requests to the webhook port that were turned away, " +
			"since their path is not one that the API server was given.",
	})

	ForeignCRDs = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "upfront_foreign_crds",
		Help: "1 for a kind that is to converge, but is only guarded since its CRD is another operator's.",
	}, []string{"kind"})
)

// ObserveStep records a pipeline step that began at start. It suits defer.
func ObserveStep(kind, step string, start time.Time) {
	stepDuration.WithLabelValues(kind, step).Observe(time.Since(start).Seconds())
}

// SetPolicies replaces the numbers of policies.
func SetPolicies(byReason map[string]int) {
	policies.Reset()
	for reason, count := range byReason {
		policies.WithLabelValues(reason).Set(float64(count))
	}
}
