package gatekeeper

import (
	"errors"
	"fmt"
	"regexp"
)

type suite struct {
	Skip  bool        `json:"skip"`
	Tests []suiteTest `json:"tests"`
}

type suiteTest struct {
	Name       string `json:"name"`
	Template   string `json:"template"`
	Constraint string `json:"constraint"`
	Expansion  string `json:"expansion"`
	// Invalid says that the Constraint must not fit the template's schema.
	Invalid bool        `json:"invalid"`
	Skip    bool        `json:"skip"`
	Cases   []suiteCase `json:"cases"`
}

type suiteCase struct {
	Name       string      `json:"name"`
	Object     string      `json:"object"`
	Inventory  []string    `json:"inventory"`
	Assertions []assertion `json:"assertions"`
	Skip       bool        `json:"skip"`
}

type assertion struct {
	// Violations is a number, yes or no. YAML may have made a boolean of those words.
	Violations any    `json:"violations"`
	Message    string `json:"message"`
}

func (a assertion) check(messages []string) error {
	pattern, err := regexp.Compile(a.Message)
	if err != nil {
		return fmt.Errorf("an assertion's message: %w", err)
	}
	var count int64
	for _, message := range messages {
		if pattern.MatchString(message) {
			count++
		}
	}
	var want string
	var met bool
	exact, isNumber := a.Violations.(int64)
	switch {
	case isNumber && exact >= 0:
		want, met = fmt.Sprint(exact), count == exact
	case a.Violations == nil || a.Violations == "yes" || a.Violations == true:
		want, met = "at least 1", count > 0
	case a.Violations == "no" || a.Violations == false:
		want, met = "none", count == 0
	default:
		return errors.New("an assertion's violations must be yes, no or a number that is not negative")
	}
	switch {
	case met:
		return nil
	case a.Message != "":
		return fmt.Errorf("violations that match %q: want %s, got %d among %q", a.Message, want, count, messages)
	}
	return fmt.Errorf("violations: want %s, got %d: %q", want, count, messages)
}
