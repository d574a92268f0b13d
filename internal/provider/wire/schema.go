package wire

// The parts of Pulumi's package schema that the providers use.
type (
	// A Property is a value's type.
	Property struct {
		Type                 string     `json:"type,omitempty"`
		Ref                  string     `json:"$ref,omitempty"`
		Items                *Property  `json:"items,omitempty"`
		AdditionalProperties *Property  `json:"additionalProperties,omitempty"`
		OneOf                []Property `json:"oneOf,omitempty"`
		Const                string     `json:"const,omitempty"`
		Secret               bool       `json:"secret,omitempty"`
	}
	// Properties are an object's, by name.
	Properties map[string]Property
	// An ObjectType is a type or a resource.
	ObjectType struct {
		Type            string     `json:"type"`
		Properties      Properties `json:"properties,omitempty"`
		Required        []string   `json:"required,omitempty"`
		InputProperties Properties `json:"inputProperties,omitempty"`
		IsComponent     bool       `json:"isComponent,omitempty"`
		Aliases         []Alias    `json:"aliases,omitempty"`
	}
	// An Alias is another type that a resource may have had.
	Alias struct {
		Type string `json:"type"`
	}
)
