package greptimedbstandalone

import (
	"net"
	"path"
	"regexp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"upfront.dev/upfront/internal/child"
)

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
