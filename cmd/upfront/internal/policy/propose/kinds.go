package propose

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"upfront.dev/upfront/api/upfront/v1alpha1"
)

// knownKind is one of Kubernetes' own, with the fields and the descriptions that point to it.
type knownKind struct {
	v1alpha1.ReferencedKind

	// inObject matches the name of a field that has a name within, and inString that of one which is a name.
	inObject, inString, described *regexp.Regexp
}

func known(apiVersion, kind, inObject, inString, described string) knownKind {
	compile := func(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }
	return knownKind{v1alpha1.ReferencedKind{APIVersion: apiVersion, Kind: kind}, compile(inObject), compile(inString), compile(described)}
}

var knownKinds = []knownKind{
	known("", "ConfigMap", `config_?map`, `config_?map(name|ref)?s?$`, `\bconfig ?maps?\b`),
	known("", "Secret", `secret`, `secret(name|ref)?s?$`, `\bsecrets?\b|SecretKeySelector`),
	known("", "ServiceAccount", `^serviceAccount(Ref)?$`, `serviceAccountName$`, `\bservice ?accounts?\b`),
	known("", "PersistentVolumeClaim", `^(pvc|claim)Ref$`, `^(claim|pvc)Name$`, `PersistentVolumeClaim`),
	known("", "Service", `^service(Ref)?$`, `^serviceName$`, `\bservices?\b`),
	known("storage.k8s.io/v1", "StorageClass", `^storageClassRef$`, `^storageClass(Name)?$`, `storage ?class`),
	known("scheduling.k8s.io/v1", "PriorityClass", `^priorityClassRef$`, `^priorityClassName$`, `priority`),
	known("networking.k8s.io/v1", "IngressClass", `^ingressClassRef$`, `^ingressClassName$`, `ingress ?class`),
}

var (
	saysDefault = regexp.MustCompile("(?:[Dd]efaults to|[Dd]efault is) [\"'`]?([A-Z][A-Za-z0-9]*|[a-z][-a-z0-9]*(?:\\.[-a-z0-9]+)+)")
	kindForm    = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
)

// kindField returns the field that says a reference's kind: "kind", or one that chooses between a Secret and a ConfigMap.
func (f *field) kindField() string {
	if f.has("kind") {
		return "kind"
	}
	for _, name := range slices.Sorted(maps.Keys(f.schema.Properties)) {
		if slices.Equal(slices.Sorted(slices.Values(choices(f.schema.Properties[name]))), []string{"ConfigMap", "Secret"}) {
			return name
		}
	}
	return ""
}

// asTyped is for a reference that says its own kind.
func (f *field) asTyped() (guess Guess) {
	names := slices.DeleteFunc(choices(f.schema.Properties[f.kindField()]), func(name string) bool { return !kindForm.MatchString(name) })
	if len(names) == 0 {
		if refSuffix.MatchString(f.name) || f.has("apiGroup") {
			return f.guessedFromName("The schema does not say which kinds it may name.")
		}
		return guess
	}
	apiVersion, sure := f.apiVersion()
	var kinds []v1alpha1.ReferencedKind
	for _, name := range names {
		if i := slices.IndexFunc(knownKinds, func(k knownKind) bool { return k.Kind == name }); i >= 0 {
			kinds = append(kinds, knownKinds[i].ReferencedKind)
			continue
		}
		if kinds = append(kinds, v1alpha1.ReferencedKind{APIVersion: apiVersion, Kind: name}); !sure {
			guess.Doubt = "The schema does not give the kind's group."
		}
	}
	guess.ReferencedKind, guess.OtherKinds = kinds[0], kinds[1:]
	return guess
}

// apiVersion is that of the custom kinds which a reference may name. Any version will do, since the served one is read.
func (f *field) apiVersion() (apiVersion string, sure bool) {
	groups := slices.Concat(choices(f.schema.Properties["group"]), choices(f.schema.Properties["apiGroup"]))
	if len(groups) > 0 && groups[0] != f.owner.Group {
		return groups[0] + "/v1", true
	}
	// Where no group can be written, an operator means its own.
	return f.owner.GroupVersion().String(), len(groups) > 0 || !slices.ContainsFunc([]string{"group", "apiGroup", "apiVersion"}, f.has)
}

// choices returns the values that the schema gives for a string, with its default first.
func choices(props apiextensionsv1.JSONSchemaProps) (values []string) {
	add := func(value string) {
		if value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if said := saysDefault.FindStringSubmatch(strings.Join(strings.Fields(props.Description), " ")); said != nil && props.Default == nil {
		add(said[1])
	}
	for _, choice := range append([]apiextensionsv1.JSON{*cmp.Or(props.Default, &apiextensionsv1.JSON{})}, props.Enum...) {
		var value string
		if json.Unmarshal(choice.Raw, &value) == nil {
			add(value)
		}
	}
	return values
}

// guessedFromName takes clusterRef to name a Cluster of the operator's own group.
func (f *field) guessedFromName(doubt string) (guess Guess) {
	if stem := refSuffix.ReplaceAllString(f.name, ""); stem != "" {
		guess.ReferencedKind, guess.Doubt = f.ownKind(strings.ToUpper(stem[:1])+stem[1:]), doubt
	}
	return guess
}

func (f *field) ownKind(kind string) v1alpha1.ReferencedKind {
	return v1alpha1.ReferencedKind{APIVersion: f.owner.GroupVersion().String(), Kind: kind}
}
