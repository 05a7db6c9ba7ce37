package gatekeeper

import (
	"fmt"
	"strings"

	"upfront.dev/upfront/internal/language"
	"upfront.dev/upfront/internal/manifest"
)

// groupedWarnings says each thing once, however many objects it holds for.
type groupedWarnings struct {
	messages []string
	objects  map[string][]*manifest.Object
}

// add takes no object for what holds for all of the installation.
func (w *groupedWarnings) add(messages []string, objects ...*manifest.Object) {
	if w.objects == nil {
		w.objects = map[string][]*manifest.Object{}
	}
	for _, message := range messages {
		if _, known := w.objects[message]; !known {
			w.messages = append(w.messages, message)
		}
		w.objects[message] = append(w.objects[message], objects...)
	}
}

func (w *groupedWarnings) problems() (problems []manifest.Problem) {
	for _, message := range w.messages {
		problems = append(problems, problem(message, w.objects[message]...))
	}
	return problems
}

// problem names all the objects, and stands at the first.
func problem(message string, objects ...*manifest.Object) manifest.Problem {
	if len(objects) == 0 {
		return manifest.Problem{Message: message}
	}
	var names []string
	for _, object := range objects {
		names = append(names, fmt.Sprintf("%s %q", object.GetKind(), object.GetName()))
	}
	return manifest.Problem{Place: placeOf(objects[0]), Message: strings.Join(names, ", ") + ": " + message}
}

func placeOf(object *manifest.Object) manifest.Place { return object.Locate(nil, language.Position{}) }
