package greptimedbstandalone

import (
	"context"
	"fmt"
	"net"
	"path"
	"regexp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"upfront.dev/upfront/controllers"
	"upfront.dev/upfront/internal/child"
)

func statefulSet(db *standalone, config config) (child.Child, error) {
	storage, err := renderStorage(db, config)
	if err != nil {
		return child.Child{}, err
	}
	base := db.Spec.Base
	main := mainContainer(db, storage.Mounts)
	set := &appsv1.StatefulSet{
		ObjectMeta: childMeta(db, selector(db)),
		Spec: appsv1.StatefulSetSpec{
			Replicas: db.Spec.Replicas,
			Selector: &metav1.LabelSelector{MatchLabels: selector(db)},
			UpdateStrategy: appsv1.StatefulSetUpdateStrategy{
				Type: appsv1.RollingUpdateStatefulSetStrategyType, RollingUpdate: db.Spec.RollingUpdate,
			},
			VolumeClaimTemplates: storage.claims,
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{
					Labels:      child.Merge(base.Labels, selector(db)),
					Annotations: child.Merge(base.Annotations, config.rollout),
				},
				Spec: corev1.PodSpec{
					Containers:                    slices.Concat([]corev1.Container{main}, base.AdditionalContainers),
					InitContainers:                base.InitContainers,
					Volumes:                       slices.Concat(base.Volumes, storage.Volumes),
					NodeSelector:                  base.NodeSelector,
					RestartPolicy:                 base.RestartPolicy,
					TerminationGracePeriodSeconds: base.TerminationGracePeriodSeconds,
					ActiveDeadlineSeconds:         base.ActiveDeadlineSeconds,
					DNSPolicy:                     base.DNSPolicy,
					ServiceAccountName:            base.ServiceAccountName,
					HostNetwork:                   base.HostNetwork,
					ImagePullSecrets:              base.ImagePullSecrets,
					Affinity:                      base.Affinity,
					Tolerations:                   base.Tolerations,
					SchedulerName:                 base.SchedulerName,
					SecurityContext:               base.SecurityContext,
				},
			},
		},
	}
	child.DropRepeats(&set.Spec.Template.Spec)
	return child.Child{Object: set, Identity: selector(db), Origins: statefulSetOrigins(db)}, nil
}

func statefulSetOrigins(db *standalone) map[string]string {
	origins := map[string]string{
		"spec.updateStrategy.rollingUpdate": "spec.rollingUpdate",
		"spec.template":                     "spec.base",
		"spec.template.metadata":            "spec.base",
		"spec.template.spec":                "spec.base",
		"spec.template.spec.containers[0]":  "spec.base.main",
	}
	for i := range db.Spec.Base.AdditionalContainers {
		inChild := fmt.Sprintf("spec.template.spec.containers[%d]", i+1)
		origins[inChild] = fmt.Sprintf("spec.base.additionalContainers[%d]", i)
	}
	for i, disk := range disks(db) {
		for _, part := range []string{"", ".metadata", ".spec"} {
			origins[fmt.Sprintf("spec.volumeClaimTemplates[%d]%s", i, part)] = disk.field
		}
	}
	return origins
}

// pause honours `replicas: 0` while a Secret keeps the children from being rendered.
// It changes nothing else, and the next apply takes the field back.
func pause(ctx context.Context, cluster *controllers.Cluster, db *standalone) error {
	if ptr.Deref(db.Spec.Replicas, 1) != 0 {
		return nil
	}
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		var set appsv1.StatefulSet
		err := cluster.Live.Get(ctx, client.ObjectKey{Namespace: db.Namespace, Name: childName(db)}, &set)
		if err != nil || !metav1.IsControlledBy(&set, db) || ptr.Deref(set.Spec.Replicas, 1) == 0 {
			return client.IgnoreNotFound(err)
		}
		patch := controllers.MergeFromVersion(set.DeepCopy())
		set.Spec.Replicas = db.Spec.Replicas
		return cluster.Patch(ctx, &set, patch, client.FieldOwner(child.FieldManager))
	})
	if err != nil {
		return controllers.Failed.Errorf(controllers.ReasonApplyFailed, "pausing StatefulSet %q: %w", childName(db), err)
	}
	return nil
}

func mainContainer(db *standalone, mounts []corev1.VolumeMount) corev1.Container {
	main := db.Spec.Base.Main
	return corev1.Container{
		Name:            "standalone",
		Image:           main.Image,
		ImagePullPolicy: main.ImagePullPolicy,
		Resources:       main.Resources,
		Command:         main.Command,
		Args:            args(db),
		WorkingDir:      main.WorkingDir,
		Env:             main.Env,
		EnvFrom:         main.EnvFrom,
		StartupProbe:    probe(main.StartupProbe, db.Spec.HTTPPort, 60),
		LivenessProbe:   probe(main.LivenessProbe, db.Spec.HTTPPort, 10),
		ReadinessProbe:  probe(main.ReadinessProbe, db.Spec.HTTPPort, 10),
		Lifecycle:       main.Lifecycle,
		VolumeMounts:    slices.Concat(main.VolumeMounts, mounts),
		SecurityContext: main.SecurityContext,
		Ports:           ports(db),
	}
}

func args(db *standalone) []string {
	spec := db.Spec
	if len(spec.Base.Main.Args) > 0 {
		return spec.Base.Main.Args
	}
	host := "0.0.0.0"
	if spec.EnableIPv6 {
		host = "::"
	}
	address := func(port int32) string { return net.JoinHostPort(host, strconv.Itoa(int(port))) }
	args := []string{
		"standalone", "start",
		rpcFlag(spec.Base.Main.Image), address(spec.RPCPort),
		"--mysql-addr", address(spec.MySQLPort),
		"--http-addr", address(spec.HTTPPort),
		"--postgres-addr", address(spec.PostgreSQLPort),
		"--config-file", path.Join(configDir, configFile),
	}
	if spec.TLS != nil {
		args = append(args, "--tls-mode", "require",
			"--tls-cert-path", path.Join(tlsDir, tlsCert), "--tls-key-path", path.Join(tlsDir, tlsKey))
	}
	return append(args, spec.Base.Main.ExtraArgs...)
}

// beforeBindAddr matches the official images before v0.12.0. The tags of other images may count something else.
var beforeBindAddr = regexp.MustCompile(`(^|/)greptimedb(-centos|-distroless)?:v?0\.(\d|1[01])\.\d[^/]*$`)

// rpcFlag returns the flag for the gRPC address. Later releases still take the old one,
// but changing it would restart their pods.
func rpcFlag(image string) string {
	if beforeBindAddr.MatchString(image) {
		return "--rpc-addr"
	}
	return "--rpc-bind-addr"
}

// probe completes the author's probe. That follows httpPort, so it is never stored.
func probe(written *corev1.Probe, httpPort, failureThreshold int32) *corev1.Probe {
	p := child.Ensure(&written)
	orElse(&p.PeriodSeconds, 5)
	orElse(&p.FailureThreshold, failureThreshold)
	if p.Exec == nil && p.TCPSocket == nil && p.GRPC == nil {
		get := child.Ensure(&p.HTTPGet)
		orElse(&get.Path, "/health")
		if isZero(&get.Port) {
			get.Port = intstr.FromInt32(httpPort)
		}
	}
	return p
}
