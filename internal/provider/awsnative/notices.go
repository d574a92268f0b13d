package awsnative

import (
	"fmt"

	"tenon/internal/aws/plan"
)

// wording has a sentence for each notice. It takes the property and the resource's URN.
var wording = map[plan.Reason]string{
	plan.Unproven: "%[1]s cannot be updated, and nothing shows that the live resource differs, so it is left as it is. " + toReplace,
	plan.DroppedDefault: "%[1]s cannot be updated. The value that was dropped is taken to be its default, so the resource is left as it is. " +
		toReplace,
	plan.DroppedImported: "%[1]s cannot be updated. The value that was dropped is one that the resource already had when the program " +
		"first declared it, so it stays. " + toReplace,
	plan.DroppedOnData: "%[1]s cannot be updated, so the value that was dropped stays in effect. Only a replacement removes it, " +
		"and that loses the resource's data. " + toReplace,
	plan.KeptItems: "%[1]s has imported items that the program does not declare. They stay in effect, since other resources add to this " +
		"list too. To remove one, delete it in AWS; or declare it, apply any other change to this resource, and then drop it",
	plan.LostItem: "%[1]s: AWS does not list an item that the program has dropped. If it has that item under another spelling, " +
		"the item stays in effect: check the list in AWS",
	plan.DroppedPlaceholder: "%[1]s is now declared, so the item that AWS supplies by default, which allows all traffic, is removed",
	plan.LeftOut: "%[1]s is left out of this update, since it needs a property that AWS refuses in any update. " +
		"The service may reset its other settings",
	plan.Unsendable: "%[1]s is write-only and create-only, so no update can carry it, and AWS requires it in this one. " +
		"To make this change, name the changed property in the replaceOnChanges option",
	plan.RemovedInvalid: "%[1]s is not declared, and its live value breaks the type's schema. AWS validates the whole resource, " +
		"so this update removes the value. To keep one, declare it",
}

const toReplace = "To replace the resource, run: pulumi up --replace '%[2]s'"

func (c *call) describe(n plan.Notice) string {
	return fmt.Sprintf(wording[n.Reason], c.kind.inputName(n.Path), c.urn)
}

func (c *call) warn(notices []plan.Notice) {
	for _, n := range notices {
		c.log.Warn(c.describe(n))
	}
}
