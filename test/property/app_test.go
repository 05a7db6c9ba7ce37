package property_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// app is sound whatever is changed in it, since its users point at its settings.
type app struct {
	random   *rand.Rand
	names    int
	holders  []*holder
	settings []*appSetting
	users    []*user
	// gibibytes is both each container's limit and the most that the namespace allows.
	gibibytes int64
}

// holder is a Secret or a ConfigMap.
type holder struct {
	name     string
	isSecret bool
}

type appSetting struct {
	*holder

	key string
}

// user is a Deployment that reads some settings from variables, or else from files.
type user struct {
	name   string
	mounts bool
	reads  []*appSetting
}

func newApp(random *rand.Rand) *app {
	a := &app{random: random, gibibytes: 8}
	for range 2 {
		a.holders = append(a.holders, &holder{a.newName(), true}, &holder{a.newName(), false})
	}
	for range 3 {
		a.addUser()
		a.addSetting()
		a.addSetting()
	}
	return a
}

func pick[T any](a *app, from []T) T { return from[a.random.IntN(len(from))] }

func (a *app) newName() string {
	a.names++
	return fmt.Sprintf("n%d", a.names)
}

func (a *app) addUser() {
	u := &user{name: a.newName(), mounts: a.random.IntN(2) == 0}
	if len(a.settings) > 0 {
		u.reads = []*appSetting{pick(a, a.settings)}
	}
	a.users = append(a.users, u)
}

func (a *app) addSetting() {
	s, u := &appSetting{pick(a, a.holders), a.newName()}, pick(a, a.users)
	a.settings, u.reads = append(a.settings, s), append(u.reads, s)
}

// appChanges are what one commit may do.
var appChanges = []struct {
	name string
	make func(*app)
	// isChain marks a change in which one holder waits for a user, which waits for another holder.
	isChain bool
}{
	{name: "adding a key", make: (*app).addSetting},
	{name: "adding a user", make: (*app).addUser},
	{name: "renaming a key", make: func(a *app) { pick(a, a.settings).key = a.newName() }},
	{name: "renaming a holder", make: func(a *app) { pick(a, a.holders).name = a.newName() }},
	{name: "renaming a user", make: func(a *app) { pick(a, a.users).name = a.newName() }},
	{name: "raising the limits", make: func(a *app) { a.gibibytes++ }},
	{name: "lowering the limits", make: func(a *app) { a.gibibytes-- }},
	{name: "swapping two keys", make: func(a *app) {
		one, other := pick(a, a.settings), pick(a, a.settings)
		one.holder, other.holder = other.holder, one.holder
	}},
	{name: "removing a key", make: func(a *app) {
		gone := pick(a, a.settings)
		isGone := func(s *appSetting) bool { return s == gone && len(a.settings) > 1 }
		for _, u := range a.users {
			u.reads = slices.DeleteFunc(u.reads, isGone)
		}
		a.settings = slices.DeleteFunc(a.settings, isGone)
	}},
	{name: "moving a key", isChain: true, make: func(a *app) { pick(a, a.settings).holder = pick(a, a.holders) }},
}

// objects returns them by their names.
func (a *app) objects() map[string]client.Object {
	memory := corev1.ResourceList{corev1.ResourceMemory: *resource.NewQuantity(a.gibibytes<<30, resource.BinarySI)}
	limits := &corev1.LimitRange{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "LimitRange"}}
	limits.Spec.Limits = []corev1.LimitRangeItem{{Type: corev1.LimitTypeContainer, Max: memory}}
	all := map[string]client.Object{"limits": limits}
	for _, h := range a.holders {
		secret := &corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, Data: map[string][]byte{}}
		plain := &corev1.ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, Data: map[string]string{}}
		for _, s := range a.settings {
			if s.holder == h {
				secret.Data[s.key], plain.Data[s.key] = []byte("a"), "a"
			}
		}
		all[h.name] = map[bool]client.Object{true: secret, false: plain}[h.isSecret]
	}
	for _, u := range a.users {
		all[u.name] = u.deployment(memory)
	}
	for name, object := range all {
		object.SetName(name)
	}
	return all
}

func (u *user) deployment(limits corev1.ResourceList) *appsv1.Deployment {
	container := corev1.Container{Name: "app", Image: "app:1", Resources: corev1.ResourceRequirements{Limits: limits}}
	files := &corev1.ProjectedVolumeSource{}
	for _, s := range u.reads {
		named, items := corev1.LocalObjectReference{Name: s.name}, []corev1.KeyToPath{{Key: s.key, Path: s.key}}
		selector := &corev1.ConfigMapKeySelector{LocalObjectReference: named, Key: s.key}
		variable := corev1.EnvVarSource{ConfigMapKeyRef: selector}
		file := corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: named, Items: items}}
		if s.isSecret {
			variable = corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: named, Key: s.key}}
			file = corev1.VolumeProjection{Secret: &corev1.SecretProjection{LocalObjectReference: named, Items: items}}
		}
		if u.mounts {
			files.Sources = append(files.Sources, file)
		} else {
			container.Env = append(container.Env, corev1.EnvVar{Name: s.key, ValueFrom: &variable})
		}
	}
	container.VolumeMounts = []corev1.VolumeMount{{Name: "files", MountPath: "/files"}}
	labels := map[string]string{"app": u.name}
	return &appsv1.Deployment{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"},
		Spec: appsv1.DeploymentSpec{
			Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
				Containers: []corev1.Container{container},
				Volumes:    []corev1.Volume{{Name: "files", VolumeSource: corev1.VolumeSource{Projected: files}}},
			}},
		},
	}
}
