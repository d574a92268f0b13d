package settings

import (
	"fmt"
	"testing"

	. "tenon/internal/dev/testbed"
)

func TestAMisspeltSettingIsRefusedWithItsName(t *testing.T) {
	for _, c := range []struct{ inputs, stack, meant, ignored string }{
		{inputs: "deleteGaurd: 'true'", meant: "deleteGuard"},
		{inputs: "delete-guard: 'true'", meant: "deleteGuard"},
		{inputs: "{}", stack: `{"helmDrfit": "off"}`, meant: "helmDrift"},
		{inputs: "{}", stack: `{"providerSetings": "{}"}`, meant: "providerSettings"},
		{inputs: `kubeClientSettings: '{"timeuot": 5}'`, meant: "kubeClientSettings.timeout"},
		{inputs: "helmReleaseSettings: {drivre: sql}", meant: "helmReleaseSettings.driver"},
		{inputs: "aSettingOfALaterSDK: x", ignored: "aSettingOfALaterSDK"},
		{inputs: "{version: 4.0.0, __internal: {}, enableDryRun: 'true', kubeClientSettings: {qps: 1}, helmChartHooks: {app: skip}}", stack: `{"deleteGuard": "true"}`},
	} {
		faults, ignored := Unknown(Parse(t, c.inputs), func(key string) string { return map[string]string{"PULUMI_CONFIG": c.stack}[key] })
		Equal(t, c.inputs+c.stack, []any{len(faults) > 0, fmt.Sprint(ignored)}, []any{c.meant != "", "[" + c.ignored + "]"})
		if c.meant != "" {
			Mentions(t, faults[0], `did you mean "`+c.meant+`"?`)
		}
	}
}
