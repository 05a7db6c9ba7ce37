package gatekeeper

import (
	"fmt"
	"strings"

	"upfront.dev/upfront/internal/manifest"
)

// notes says each thing once, however many objects it holds for.
type notes struct {
	messages []string
	about    map[string][]*manifest.Object
}

// add takes a nil object for what holds for all of the installation.
func (n *notes) add(object *manifest.Object, messages ...string) {
	if n.about == nil {
		n.about = map[string][]*manifest.Object{}
	}
	for _, message := range messages {
		objects, known := n.about[message]
		if !known {
			n.messages = append(n.messages, message)
		}
		if object != nil {
			objects = append(objects, object)
		}
		n.about[message] = objects
	}
}

func (n *notes) problems() (problems []manifest.Problem) {
	for _, message := range n.messages {
		objects := n.about[message]
		if len(objects) == 0 {
			problems = append(problems, manifest.Problem{Message: message})
			continue
		}
		names := make([]string, len(objects))
		for i, object := range objects {
			names[i] = fmt.Sprintf("%s %q", object.GetKind(), object.GetName())
		}
		problems = append(problems, manifest.Problem{Place: placeOf(objects[0]), Message: strings.Join(names, ", ") + ": " + message})
	}
	return problems
}
