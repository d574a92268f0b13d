package kinds

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Health is a row that says how a kind reports on itself. Package ready reads it, and users write their own in the same form.
//
// A test is one of these:
//
//	condition=Ready          the condition is True. A|B stands for whichever of them are there.
//	condition=Ready=False    it has that status
//	condition=Ready!=True    it is there, with another status
//	full=.status.ready       the field is a text such as 3/3
//	full=.status.a/.spec.b   the first number is at least the second. Each is the sum of what its path selects, so 0 if it is not set.
//	@.status.phase == 'Up'   a filter expression of JSONPath (RFC 9535), in which @ is the object
//
// An object of a row with no tests is ready as soon as it exists.
type Health struct {
	// An object is ready if all of the Ready tests hold, and none of NotReady.
	Ready    []string `json:"ready,omitempty"`
	NotReady []string `json:"notReady,omitempty"`
	// Failed tests for the states that only a change to the object ends.
	Failed []string `json:"failed,omitempty"`
	// Suspended tests whether the controller has been told to leave the object alone.
	Suspended []string `json:"suspended,omitempty"`
	// Exempt tests for the objects that are ready without the Ready and NotReady tests, such as those that no controller reports on.
	Exempt []string `json:"exempt,omitempty"`
	// Entries names a list in the status whose items have conditions of their own, which count like the object's.
	Entries string `json:"entries,omitempty"`
	// EntryForEach names a list in the spec. Each of its items must have an entry.
	EntryForEach string `json:"entryForEach,omitempty"`
	// Message is the path of a field that says what is wrong, such as .status.message.
	Message string `json:"message,omitempty"`
	// Child is a kind of the same API version. An object of it that this one owns may know the cause better.
	Child string `json:"child,omitempty"`
}

// HealthRows holds rows by Kind.group. The key *.group stands for every kind of that group, and of the groups that end in it.
type HealthRows map[string]Health

// For returns a kind's row and its key, which is "" if there is none. The most specific key wins.
func (rows HealthRows) For(kind schema.GroupKind) (row Health, key string) {
	if row, found := rows[kind.String()]; found {
		return row, kind.String()
	}
	for group := kind.Group; group != ""; _, group, _ = strings.Cut(group, ".") {
		if row, found := rows["*."+group]; found {
			return row, "*." + group
		}
	}
	return Health{}, ""
}

// ConventionalHealth judges a custom kind that has no row, by what such kinds commonly mean by these names.
var ConventionalHealth = Health{
	NotReady: []string{
		"condition=Ready|Available|Healthy|Synced|Reconciled|Succeeded|Accepted|Programmed|Established!=True",
		"condition=Reconciling", "condition=Degraded", "condition=Failed", "condition=Error", "condition=NotReady",
		"@.status.ready == false",
		"@.status.conditions[?@.type == 'Progressing' && @.status == 'True'] && !@.status.conditions[?match(@.type, '(Ready|Available|Healthy)')]",
		"!@.status.conditions[?@.type == 'Ready'] && (search(@.status.phase, " + unreadyWords + ") || search(@.status.state, " + unreadyWords + "))",
	},
	Failed:  []string{"condition=Stalled"},
	Message: ".status.message",
}

const unreadyWords = "'(?i)pending|creating|provisioning|initializing|starting|installing|deploying|progress|updating|upgrading|reconciling|" +
	"fail|error|degraded|unhealthy|invalid|not[ _]?ready'"
