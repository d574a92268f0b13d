// Package facts holds what Tenon knows about single AWS services and their schemas
// do not say. All of it is in one table, in which each row names its source.
package facts

// A Row holds facts about some types that come from one source. Paths are in
// CloudFormation's names, joined by "/", and "*" stands for each item of a list.
type Row struct {
	// Types lists the types without their "AWS::", separated by spaces.
	Types  string
	Source string
	Facts
}

// Facts are what is known about one type.
type Facts struct {
	SharedLists []SharedList
	Spellings   []Spellings
	// Claims lists groups of properties whose values only one resource can have at a time.
	// A replacement that keeps all the values of a group must delete the old resource first.
	Claims [][]string
	// Defaults maps a create-only property to the value that the service gives it if it is left out.
	Defaults map[string]string
	// NameLength is the longest name that the service accepts.
	NameLength int
	// NameSuffix must end the name: always, or if the boolean property SuffixIf is true. In it, ${P} stands for the value of property P.
	NameSuffix, SuffixIf string
	// NamePattern is a regular expression for the names that the service accepts.
	NamePattern string
	// Sequences lists the create-only lists whose order matters, though the schema calls them unordered.
	Sequences []string
	// LosesData makes `tenon preview` warn of a delete, for a type that AWS's own list of data stores lacks.
	LosesData bool
}

// A SharedList is a list that other resources, or the service, add items to.
type SharedList struct {
	Path string
	// Key lists the properties that identify an item. With none, all of the item does.
	Key []string
	// FilledKey lists more of them, which the service may fill in if the program does not.
	FilledKey []string
	// Placeholders are the items that the service supplies only until the program declares the list.
	Placeholders []map[string]any
}

// Spellings are two properties of one object that say the same thing. A read returns both.
type Spellings struct {
	// In is the last step of the object's path, or "" for the resource itself.
	In            string
	First, Second string
	// Tolerated is set if nothing shows that an update is refused for having both.
	// Then one is removed only when the program changes the other.
	Tolerated bool
}
