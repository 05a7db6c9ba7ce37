package lmcacheengine

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"upfront.dev/upfront/internal/child"
)

func container(e *engine, args []string, mounts []corev1.VolumeMount) corev1.Container {
	spec := e.Spec
	listening := corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(spec.Server.Port)}}
	return corev1.Container{
		Name:            "lmcache",
		Image:           spec.Image.Repository + ":" + spec.Image.Tag,
		ImagePullPolicy: spec.Image.PullPolicy,
		Command:         []string{"/opt/venv/bin/lmcache", "server"},
		Args:            args,
		Env:             env(e),
		Ports:           containerPorts(e),
		Resources:       resources(e),
		VolumeMounts:    mounts,
		SecurityContext: &corev1.SecurityContext{Privileged: new(spec.Privileged)},
		// The server listens only once it has allocated L1, so it gets a second for each GiB.
		StartupProbe: &corev1.Probe{
			ProbeHandler: listening, InitialDelaySeconds: 5, PeriodSeconds: 5,
			FailureThreshold: max(30, int32(spec.L1.SizeGB/5)),
		},
		LivenessProbe:  &corev1.Probe{ProbeHandler: listening, PeriodSeconds: 10},
		ReadinessProbe: &corev1.Probe{ProbeHandler: listening, PeriodSeconds: 5},
	}
}

func containerPorts(e *engine) []corev1.ContainerPort {
	ports := []corev1.ContainerPort{
		child.ContainerPort("server", e.Spec.Server.Port), child.ContainerPort("http", e.Spec.Server.HTTPPort),
	}
	if metrics := e.Spec.Prometheus.Port; metricsEnabled(e) && metrics != e.Spec.Server.HTTPPort {
		ports = append(ports, child.ContainerPort("metrics", metrics))
	}
	return ports
}

func resources(e *engine) corev1.ResourceRequirements {
	if e.Spec.ResourceOverrides != nil {
		return *e.Spec.ResourceOverrides
	}
	gibibytes := func(count float64) resource.Quantity {
		return *resource.NewQuantity(int64(count)<<30, resource.BinarySI)
	}
	request := math.Ceil(e.Spec.L1.SizeGB + 5)
	cpu := resource.MustParse("4")
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: cpu, corev1.ResourceMemory: gibibytes(request)},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: gibibytes(math.Ceil(1.5 * request))},
	}
}

func env(e *engine) []corev1.EnvVar {
	vars := []corev1.EnvVar{{Name: "LMCACHE_LOG_LEVEL", Value: e.Spec.LogLevel}}
	if nvidia(e) {
		vars = append(vars, corev1.EnvVar{Name: "NVIDIA_VISIBLE_DEVICES", Value: "all"},
			corev1.EnvVar{Name: "NVIDIA_DRIVER_CAPABILITIES", Value: "all"})
	}
	if authSecretRef(e) != nil {
		login := func(name, key string, optional *bool) corev1.EnvVar {
			return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
				LocalObjectReference: corev1.LocalObjectReference{Name: loginName(e)}, Key: key, Optional: optional,
			}}}
		}
		vars = append(vars, login("LMCACHE_RESP_PASSWORD", passwordKey, nil),
			login("LMCACHE_RESP_USERNAME", usernameKey, new(true)))
	}
	if c := e.Spec.Coordinator; c != nil && c.AdvertiseIP == "" {
		podIP := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.podIP"}}
		vars = append(vars, corev1.EnvVar{Name: "LMCACHE_COORDINATOR_ADVERTISE_IP", ValueFrom: podIP})
	}
	return append(vars, e.Spec.Env...)
}

func args(e *engine, in inputs) ([]string, error) {
	spec := e.Spec
	args := []string{
		"--host", "0.0.0.0",
		"--port", integer(spec.Server.Port),
		"--http-port", integer(spec.Server.HTTPPort),
		"--l1-size-gb", decimal(spec.L1.SizeGB, 1),
		"--chunk-size", integer(spec.Server.ChunkSize),
		"--max-workers", integer(spec.Server.MaxWorkers),
		"--hash-algorithm", spec.Server.HashAlgorithm,
		"--eviction-policy", spec.Eviction.Policy,
		"--eviction-trigger-watermark", decimal(spec.Eviction.TriggerWatermark, 2),
		"--eviction-ratio", decimal(spec.Eviction.EvictionRatio, 2),
	}
	if metricsEnabled(e) {
		args = append(args, "--prometheus-port", integer(spec.Prometheus.Port))
	} else {
		args = append(args, "--disable-metrics")
	}
	if l2 := spec.L2Backend; l2 != nil {
		adapter, err := json.Marshal(l2Adapter(e))
		if err != nil {
			return nil, fmt.Errorf("spec.l2Backend: %w", err)
		}
		args = append(args, "--l2-adapter", string(adapter), "--l2-store-policy", l2.StorePolicy,
			"--l2-prefetch-policy", l2.PrefetchPolicy, "--l2-prefetch-max-in-flight", integer(l2.PrefetchMaxInFlight))
	}
	if spec.Coordinator != nil {
		args = append(args, coordinatorArgs(e, in)...)
	}
	if needsHTTPHost(e) && (mayOpenHTTP(e) || in.httpIsOpen) {
		args = append(args, "--http-host", "0.0.0.0")
	}
	if isolated(e) {
		args = append(args, "--isolated-ipc")
	}
	return append(args, spec.ExtraArgs...), nil
}

// l2Adapter is untyped because only the server knows a raw adapter's keys.
func l2Adapter(e *engine) map[string]any {
	adapter := map[string]any{}
	if resp := e.Spec.L2Backend.RESP; resp != nil {
		adapter = map[string]any{"type": "resp", "host": resp.Host, "port": resp.Port, "num_workers": resp.NumWorkers}
		if resp.MaxCapacityGB > 0 {
			adapter["max_capacity_gb"] = resp.MaxCapacityGB
		}
	} else if raw := e.Spec.L2Backend.Raw; raw != nil {
		for key, value := range raw.Config {
			adapter[key] = value
		}
		adapter["type"] = raw.Type
	}
	if aes := encryption(e); aes != nil {
		adapter["serde"] = map[string]any{
			"type": "aesgcm", "key_provider": aes.KeyProvider, "aes_bits": aes.AESBits,
			"master_key_path": path.Join(keyDir, masterKey),
		}
	}
	return adapter
}

// coordinatorArgs keeps "l2-" in the event flags, the spelling that old and new servers both accept.
func coordinatorArgs(e *engine, in inputs) []string {
	c := e.Spec.Coordinator
	port := cmp.Or(in.coordinatorPort, defaultCoordinatorPort)
	resolved := fmt.Sprintf("http://%s.%s.svc:%d", c.Ref.Name, e.Namespace, port)
	args := []string{"--coordinator-url", cmp.Or(c.URL, resolved)}
	if c.AdvertiseIP != "" {
		args = append(args, "--coordinator-advertise-ip", c.AdvertiseIP)
	}
	args = append(args, "--coordinator-heartbeat-interval", decimal(c.HeartbeatInterval, shortest))
	if c.L2EventReporting {
		args = append(args, "--coordinator-l2-event-reporting")
	}
	return append(args, "--coordinator-l2-event-flush-interval", decimal(c.L2EventFlushInterval, shortest))
}

const shortest = -1

func decimal(value float64, places int) string { return strconv.FormatFloat(value, 'f', places, 64) }

func integer(value int32) string { return strconv.Itoa(int(value)) }
