package language

import (
	"errors"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/robfig/cron/v3"
)

var schedules = []struct {
	dialect, text string
	// column is 0 if the schedule is sound.
	column  int
	message string
}{
	{"", "*/5 0-6,22 ? JAN mon-fri", 0, ""},
	{"", "CRON_TZ=Europe/Berlin 0 3 * * *", 0, ""},
	{"standard", "TZ=UTC @every 1h30m", 0, ""},
	{"seconds", "30 0 3 * * *", 0, ""},
	{"seconds", "@daily", 0, ""},
	{"", "0 77 * * *", 3, "the hour takes 0-23"},
	{"", "TZ=UTC 1 1  1 1 7", 17, "the day of the week takes 0-6"},
	{"", "* TZ=Zq * * *", 3, "the hour"},
	{"seconds", "Zq * * * * *", 1, "the second takes 0-59"},
	{"", "0 0 3 * * *", 1, "expected 5 fields, from the minute to the day of the week, but found 6"},
	{"seconds", "0 3 * * *", 1, "expected 6 fields, from the second"},
	{"", "@Zq", 1, "expected a descriptor"},
	{"", "TZ=Zq 0 3 * * *", 1, "unknown time zone"},
	{"", "TZ=UTC", 7, "but found 0"},
	{"", "", 1, "but found 0"},
}

func TestCronErrorsGiveTheFieldAndNoText(t *testing.T) {
	for _, example := range schedules {
		g := NewWithT(t)
		_, err := Reader{Format: "cron", Dialect: example.dialect}.Read(example.text)
		if example.column == 0 {
			g.Expect(err).NotTo(HaveOccurred(), example.text)
			continue
		}
		syntax, ok := errors.AsType[*SyntaxError](err)
		g.Expect(ok).To(BeTrue(), "%q gave %v", example.text, err)
		g.Expect(syntax.Position).To(Equal(Position{Line: 1, Column: example.column}), example.text)
		g.Expect(syntax.Message).To(And(ContainSubstring(example.message), Not(MatchRegexp("Zq|77"))))
	}
}

// FuzzCron holds that a schedule gets the same verdict in parts as whole.
func FuzzCron(f *testing.F) {
	for _, example := range schedules {
		f.Add(example.text)
	}
	parsers := map[string]cron.Parser{
		"standard": cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor),
		"seconds": cron.NewParser(
			cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor),
	}
	f.Fuzz(func(t *testing.T, text string) {
		for dialect, parser := range parsers {
			sound := false
			// The parser panics on a time zone that no space follows.
			if !cronZone.MatchString(text) || strings.Contains(text, " ") {
				_, err := parser.Parse(text)
				sound = err == nil
			}
			NewWithT(t).Expect(checkCron(text, dialect) == nil).To(Equal(sound), "%q as %s", text, dialect)
		}
	})
}
