package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf16"

	"upfront.dev/upfront/internal/finding"
	"upfront.dev/upfront/internal/manifest"
	"upfront.dev/upfront/webhooks/offline"
)

type jsonReport struct {
	Findings   []jsonFinding      `json:"findings"`
	Unusable   []manifest.Problem `json:"unusable,omitempty"`
	NotChecked []string           `json:"notChecked,omitempty"`
	Summary    summary            `json:"summary"`
}

type jsonFinding struct {
	manifest.Place

	Kind      string           `json:"kind"`
	Namespace string           `json:"namespace"`
	Name      string           `json:"name"`
	Rule      string           `json:"rule"`
	Severity  finding.Severity `json:"severity"`
	Field     string           `json:"field"`
	Key       string           `json:"key,omitempty"`
	KeyLine   int              `json:"embeddedLine,omitempty"`
	Message   string           `json:"message"`
	Hint      string           `json:"hint"`
}

func writeJSON(out io.Writer, result *offline.Result, _ Options) error {
	report := jsonReport{[]jsonFinding{}, result.Problems, result.Unchecked, summarize(result)}
	for _, v := range result.Verdicts {
		for _, f := range v.Findings {
			report.Findings = append(report.Findings, jsonFinding{
				Place: f.At, Kind: v.Kind, Namespace: v.Namespace, Name: v.Name, Rule: f.Rule, Severity: f.Severity,
				Field: f.Path.String(), Key: f.Key.String(), KeyLine: f.Line, Message: f.Problem(), Hint: f.Hint,
			})
		}
	}
	return encodeJSON(out, report)
}

// encodeJSON also escapes the characters beyond ASCII's controls that can steer a terminal.
func encodeJSON(out io.Writer, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var safe bytes.Buffer
	for _, r := range string(data) + "\n" {
		if r == '\n' || unicode.IsGraphic(r) {
			safe.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	_, err = safe.WriteTo(out)
	return err
}

type (
	junitReport struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		Name     string      `xml:"name,attr"`
		Tests    int         `xml:"tests,attr"`
		Failures int         `xml:"failures,attr"`
		Errors   int         `xml:"errors,attr"`
		Cases    []junitCase `xml:"testcase"`
	}
	junitCase struct {
		Name    string      `xml:"name,attr"`
		Class   string      `xml:"classname,attr"`
		File    string      `xml:"file,attr,omitempty"`
		Line    int         `xml:"line,attr,omitempty"`
		Failure *junitFault `xml:"failure"`
		Error   *junitFault `xml:"error"`
		Skipped *junitFault `xml:"skipped"`
		Output  string      `xml:"system-out,omitempty"`
	}
	junitFault struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
)

// writeJUnit makes each resource a test case.
func writeJUnit(out io.Writer, result *offline.Result, options Options) error {
	suite := junitSuite{Name: "upfront check", Errors: len(result.Problems)}
	for _, problem := range result.Problems {
		suite.Cases = append(suite.Cases, junitCase{
			Name: finding.Printable(cmp.Or(problem.Place.String(), "inputs")), Class: unusable,
			File: finding.Printable(problem.File), Line: problem.Line,
			Error: &junitFault{finding.Printable(problem.Message), finding.Printable(problem.String())},
		})
	}
	for _, verdict := range result.Verdicts {
		var lines []string
		for _, f := range verdict.Findings {
			lines = append(lines, finding.Printable(fmt.Sprintf("%s: %s: %s", f.At, f.Severity, f.Finding)))
		}
		file := finding.Printable(verdict.File)
		name := finding.Printable(verdict.Kind + " " + path.Join(verdict.Namespace, verdict.Name))
		c := junitCase{Name: name, Class: file, File: file, Line: verdict.Line}
		text := strings.Join(lines, "\n")
		if verdict.Fails(options.Strict) {
			c.Failure = &junitFault{subject(verdict) + " has " + plural(len(lines), "finding"), text}
			suite.Failures++
		} else {
			c.Output = text
		}
		if verdict.Incomplete && c.Failure == nil {
			c.Skipped = &junitFault{Message: subject(verdict) + " was judged only in part"}
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Tests = len(suite.Cases)
	data, err := xml.MarshalIndent(junitReport{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, data)
	}
	return err
}

// Line breaks need no escape here, since they are made printable first.
var (
	githubData     = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// writeGitHub writes the workflow commands that GitHub Actions turns into annotations.
func writeGitHub(out io.Writer, result *offline.Result, _ Options) error {
	annotate := func(severity finding.Severity, at manifest.Place, title, text string) {
		var place string
		if at.File != "" && at.File != manifest.Stdin {
			place = "file=" + githubProperty.Replace(finding.Printable(filepath.ToSlash(filepath.Clean(at.File)))) + ","
			if at.Line > 0 {
				place += fmt.Sprintf("line=%d,col=%d,", at.Line, at.Column)
			}
		}
		text = githubData.Replace(escapeLine(text))
		fmt.Fprintf(out, "::%s %stitle=%s::%s\n", severity, place, githubProperty.Replace(title), text)
	}
	for _, problem := range result.Problems {
		annotate(finding.Error, problem.Place, unusable, problem.Message)
	}
	for _, verdict := range result.Verdicts {
		for _, f := range verdict.Findings {
			annotate(f.Severity, f.At, f.Rule, findingText(verdict, f))
		}
	}
	_, err := fmt.Fprintln(out, summarize(result))
	return err
}
