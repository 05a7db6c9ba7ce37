package propose

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"upfront.dev/upfront/api/upfront/v1alpha1"
)

var (
	saysName = regexp.MustCompile(`(?i)\bnames?\b|\brefer|\blist of (secrets|config ?maps)|` +
		`\b(secret|config ?map) (containing|holding|of type|(that|which) (contains|holds))`)
	// saysKind is how the API conventions describe a name.
	saysKind   = regexp.MustCompile(`\b[Nn]ame of (?:an?|the) ([A-Z][a-z]+[A-Za-z0-9]*) (?:resource|object)\b`)
	saysRefer  = regexp.MustCompile(`(?i)\breferent\b|\bbeing refer`)
	saysKey    = regexp.MustCompile(`(?i)\bkey (in|of|within|under)\b|\bname of the key\b`)
	saysVolume = regexp.MustCompile(`(?i)volume|\bPVCs?\b|Kubernetes`)
	// saysOne tells "the Secret to read" from "the vault to sync secrets with".
	saysOne   = regexp.MustCompile(`(?i)\b(secret|config ?map)\b|KeySelector`)
	refSuffix = regexp.MustCompile(`(Ref|Reference)s?$`)
	keyField  = regexp.MustCompile(`^key$|[a-z]Key$`)
	// credential matches the names of what nobody keeps in a ConfigMap.
	credential = regexp.MustCompile(`(?i)password|passphrase|token|credential|(access|private|api)key`)
	// referenceParts are all the fields that a plain reference has.
	referenceParts = regexp.MustCompile(`^(name|namespace|optional|kind|group|apiGroup|apiVersion|uid|` +
		`resourceVersion|fieldPath|items|defaultMode)$`)
)

// references returns the declarations for the field itself. There are several if it names several keys.
func (f *field) references() (guesses []guess) {
	var g guess
	switch {
	case f.schema.Type == "string" && len(f.schema.Enum) == 0:
		g = f.asName()
	case f.has("name") && f.kindField() != "":
		g = f.withKindField()
	case f.has("name") && len(f.schema.Properties["name"].Enum) == 0:
		g = f.asObject()
	}
	if g.Kind == "" {
		return nil
	}
	g.Declaration = f.declaration()
	if slices.Contains(f.path, "imagePullSecrets") {
		// A pod starts without them.
		g.Severity = "warning"
	}
	hasKeys := g.Kind == "Secret" || g.Kind == "ConfigMap"
	if doubt := f.writtenDoubt(); hasKeys && doubt != "" {
		g.Written, g.OtherKinds = true, nil
		return []guess{{g.Reference, doubt}}
	}
	g.doubt = cmp.Or(g.doubt, f.placeDoubt(g))
	keys := f.keyFields()
	if !hasKeys || len(keys) == 0 {
		keys = []string{""}
	}
	for _, key := range keys {
		g.Fields = f.fields(key)
		guesses = append(guesses, g)
	}
	return guesses
}

func (f *field) has(name string) bool { return f.schema.Properties[name].Type == "string" }

// holder is the object that has the other parts of a reference. Only a name such as secretName has them beside it.
func (f *field) holder() *field {
	if f.schema.Type == "string" && (f.name == "secretName" || f.name == "configMapName") {
		return f.parent
	}
	return f
}

func (f *field) asName() (g guess) {
	for _, kind := range knownKinds {
		if !kind.inString.MatchString(f.name) {
			continue
		}
		g.ReferencedKind = kind.ReferencedKind
		// A field named clientSecret may hold the secret itself.
		namedAsName := strings.HasSuffix(strings.TrimSuffix(f.name, "s"), "Name") || refSuffix.MatchString(f.name)
		describedAsName := saysName.MatchString(f.description) && kind.described.MatchString(f.description)
		if kind.APIVersion == "" && !namedAsName && !describedAsName {
			g.doubt = fmt.Sprintf("Nothing says that it is the name of a %s, and not a value.", kind.Kind)
		}
		if f.name == "storageClass" && !saysVolume.MatchString(f.description) {
			g.doubt = "It may be the class of a bucket, and not of a volume."
		}
		return g
	}
	said := saysKind.FindStringSubmatch(f.description)
	switch {
	case said == nil || !strings.EqualFold(f.name, said[1]+"Name"):
		return g
	// A kind that is named after this one is of the same operator.
	case strings.HasPrefix(said[1], f.owner.Kind):
		return f.ownKind(said[1], "")
	}
	return f.ownKind(said[1], groupDoubt)
}

func (f *field) asObject() (g guess) {
	isPlain := !slices.ContainsFunc(slices.Collect(maps.Keys(f.schema.Properties)), func(name string) bool {
		return !referenceParts.MatchString(name) && !keyField.MatchString(name)
	})
	for _, kind := range knownKinds {
		if kind.inObject.MatchString(f.name) {
			g.ReferencedKind = kind.ReferencedKind
			if !isPlain && !refSuffix.MatchString(f.name) {
				g.doubt = "It has more fields than a reference does."
			}
			return g
		}
	}
	if keyed := f.asKeyed(); isPlain && keyed.Kind != "" {
		return keyed
	}
	ofName := f.schema.Properties["name"].Description
	refers := saysRefer.MatchString(ofName)
	saysOwnKind := `\b(references? to|specifies) (an? |the |other )?` + regexp.QuoteMeta(f.owner.Kind) + `\b`
	switch {
	case refers && regexp.MustCompile(saysOwnKind).MatchString(f.description):
		return f.ownKind(f.owner.Kind, "")
	case refers, isPlain && (refSuffix.MatchString(f.name) || (ofName == "" && len(f.schema.Properties) == 1)):
		return f.guessedFromName("Its kind is a guess from the field's name.")
	}
	return g
}

// asKeyed is for a Secret or a ConfigMap that the field's name does not give away.
func (f *field) asKeyed() (g guess) {
	configMap, secret := knownKinds[0], knownKinds[1]
	// The descriptions of a type's own fields are the surest, since Kubernetes' selectors bring them along.
	parts := f.schema.Properties
	texts := []string{parts["key"].Description, parts["optional"].Description, f.description, f.schema.Description}
	for _, text := range texts {
		saysSecret := secret.described.MatchString(text)
		if saysSecret == configMap.described.MatchString(text) {
			continue
		}
		g.Kind = configMap.Kind
		if saysSecret {
			g.Kind = secret.Kind
		}
		if !f.has("key") && !saysOne.MatchString(text) && !saysName.MatchString(text) {
			g.doubt = "Its description only mentions the kind."
		}
		return g
	}
	if f.has("key") {
		g.Kind = secret.Kind
		if !credential.MatchString(f.name) && !credential.MatchString(f.parent.name) {
			g.doubt = "It has a name and a key, but nothing says of which kind."
		}
	}
	return g
}

// keyFields returns the fields that name a key. Beside a name, one such as accessKey may hold a value instead.
func (f *field) keyFields() (names []string) {
	holder := f.holder()
	for _, name := range slices.Sorted(maps.Keys(holder.schema.Properties)) {
		namesKey := holder == f || name == "key" || name == strings.TrimSuffix(f.name, "Name")+"Key" ||
			saysKey.MatchString(holder.schema.Properties[name].Description)
		if keyField.MatchString(name) && holder.has(name) && namesKey {
			names = append(names, name)
		}
	}
	return names
}

// fields names the parts that a declaration would not read by itself.
func (f *field) fields(key string) *v1alpha1.ReferenceFields {
	fields := v1alpha1.ReferenceFields{Key: key}
	if holder := f.holder(); holder != f {
		if holder.schema.Properties["optional"].Type == "boolean" {
			fields.Optional = "optional"
		}
		if holder.has("namespace") {
			fields.Namespace = "namespace"
		}
	} else if key == "key" {
		fields.Key = ""
	}
	if kind := f.kindField(); kind != "kind" {
		fields.Kind = kind
	}
	if fields == (v1alpha1.ReferenceFields{}) {
		return nil
	}
	return &fields
}

var (
	// saysWritten is for sentences with no condition. "If it is not set, one is generated" is of a Secret that is read.
	saysWritten = regexp.MustCompile(`(?i)\bcreated and managed\b|\b(written|saved) (in)?to\b|` +
		`\b(will|to|shall) be (automatically )?(created|generated|written|populated|stored|saved|used to store)\b|` +
		`\b(to|will) (create|store|write|generate)\b|` +
		`\b(operator|controller) (creates|generates|writes|stores|saves|populates)\b`)
	conditional = regexp.MustCompile(`(?i)\b(if|when|unless|otherwise|default)\b`)
	// saysAbsent is the one condition under which the name that the author gave is written.
	saysAbsent = regexp.MustCompile(`(?i)\b(does not|doesn't) (already |yet )?exist\b`)
	saysMade   = regexp.MustCompile(`(?i)\b(creat|generat)(e|es|ed)\b`)
	// namesOutput matches the first word of a field's name.
	namesOutput  = regexp.MustCompile(`^(write|output|target|dest|destination|generated|export|publish)s?($|[A-Z])`)
	namesVolumes = regexp.MustCompile(`(?i)volumes$`)
)

// writtenDoubt says why the operator may write the object. To demand that it exists would refuse every new resource.
func (f *field) writtenDoubt() string {
	description := oneLine(f.description + ". " + f.schema.Properties["name"].Description)
	switch {
	case slices.ContainsFunc(strings.Split(description, ". "), tellsOfWriting):
		return "Its description suggests that the operator writes it."
	case namesOutput.MatchString(f.name), f.schema.Type == "string" && namesOutput.MatchString(f.parent.name):
		return "Its name suggests that the operator writes it."
	}
	return ""
}

func tellsOfWriting(sentence string) bool {
	return (saysWritten.MatchString(sentence) && !conditional.MatchString(sentence)) ||
		(saysAbsent.MatchString(sentence) && saysMade.MatchString(sentence))
}

// placeDoubt looks at where a reference stands.
func (f *field) placeDoubt(g guess) string {
	isCoreKind := g.APIVersion == ""
	isCommonVolume := slices.Contains([]string{"secretName", "configMap", "secret", "claimName"}, f.name)
	switch {
	case f.clusterScoped && isCoreKind && !f.holder().has("namespace"):
		return "The kind has no namespace. Add the one in which the operator looks."
	case g.Kind == "Service" && f.schema.Type == "string":
		return "The operator may make this Service itself."
	case isCoreKind && !isCommonVolume && slices.ContainsFunc(f.path, namesVolumes.MatchString):
		return "It is for a storage plug-in, which few use."
	}
	return ""
}
