package propose

import (
	"regexp"
	"slices"
	"strings"
)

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
