package propose

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"upfront.dev/upfront/api/upfront/v1alpha1"
)

// knownKind is one of Kubernetes' own, with the fields and the descriptions that point to it.
type knownKind struct {
	v1alpha1.ReferencedKind

	// inObject matches the name of a field that has a name within, and inString that of one which is a name.
	inObject, inString, described *regexp.Regexp
}

func referenceTo(apiVersion, kind string) v1alpha1.ReferencedKind {
	return v1alpha1.ReferencedKind{APIVersion: apiVersion, Kind: kind}
}

func known(apiVersion, kind, inObject, inString, described string) knownKind {
	compile := func(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }
	return knownKind{referenceTo(apiVersion, kind), compile(inObject), compile(inString), compile(described)}
}

// knownKinds starts with the two that have keys.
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
	saysDefault = regexp.MustCompile("(?:[Dd]efaults to|[Dd]efault is) [\"'`]?" +
		`([A-Z][A-Za-z0-9]*|[a-z][-a-z0-9]*(?:\.[-a-z0-9]+)+)`)
	kindForm = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)
)

const groupDoubt = "The schema does not give the kind's group."

// kindField returns the field that says a reference's kind: "kind", or one that is either Secret or ConfigMap.
func (f *field) kindField() string {
	if f.has("kind") {
		return "kind"
	}
	for _, name := range slices.Sorted(maps.Keys(f.schema.Properties)) {
		if sets.New(f.choices(name)...).Equal(sets.New("ConfigMap", "Secret")) {
			return name
		}
	}
	return ""
}

// withKindField is for a reference that says its own kind.
func (f *field) withKindField() (g guess) {
	apiVersion, sure := f.apiVersion()
	var kinds []v1alpha1.ReferencedKind
	for _, name := range f.choices(f.kindField()) {
		i := slices.IndexFunc(knownKinds, func(k knownKind) bool { return k.Kind == name })
		if i >= 0 {
			kinds = append(kinds, knownKinds[i].ReferencedKind)
		} else if kindForm.MatchString(name) {
			kinds = append(kinds, referenceTo(apiVersion, name))
			if !sure {
				g.doubt = groupDoubt
			}
		}
	}
	if len(kinds) > 0 {
		g.ReferencedKind, g.OtherKinds = kinds[0], kinds[1:]
	} else if refSuffix.MatchString(f.name) || f.has("apiGroup") {
		return f.guessedFromName("The schema does not say which kinds it may name.")
	}
	return g
}

// apiVersion is that of the custom kinds which a reference may name. Any will do, since the served version is read.
func (f *field) apiVersion() (apiVersion string, sure bool) {
	groups := slices.Concat(f.choices("group"), f.choices("apiGroup"))
	if len(groups) > 0 && groups[0] != f.owner.Group {
		return groups[0] + "/v1", true
	}
	// Where no group can be written, an operator means its own.
	mayNameGroup := slices.ContainsFunc([]string{"group", "apiGroup", "apiVersion"}, f.has)
	return f.owner.GroupVersion().String(), len(groups) > 0 || !mayNameGroup
}

// choices returns the values that the schema gives for a part of the field, with the default first.
func (f *field) choices(part string) (values []string) {
	props := f.schema.Properties[part]
	listed := props.Enum
	if props.Default != nil {
		listed = append([]apiextensionsv1.JSON{*props.Default}, listed...)
	} else if said := saysDefault.FindStringSubmatch(oneLine(props.Description)); said != nil {
		values = said[1:]
	}
	for _, choice := range listed {
		var value string
		if json.Unmarshal(choice.Raw, &value) == nil && value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// guessedFromName takes clusterRef to name a Cluster of the operator's own group.
func (f *field) guessedFromName(doubt string) guess {
	stem := refSuffix.ReplaceAllString(f.name, "")
	if stem == "" {
		return guess{}
	}
	return f.ownKind(strings.ToUpper(stem[:1])+stem[1:], doubt)
}

func (f *field) ownKind(kind, doubt string) guess {
	return guess{v1alpha1.Reference{ReferencedKind: referenceTo(f.owner.GroupVersion().String(), kind)}, doubt}
}
