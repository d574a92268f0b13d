//go:build slow

package apply_test

func init() { sweepShare = 1 }
