package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// These annotations of a flag say how it may be set.
const (
	typedOnly  = "typed only" // it has no variable
	neverEmpty = "never empty"
)

// refuseEmpty marks flags whose default is less safe than a value, or means other data.
// A script's unset variable leaves an empty value, which must not pass for that default.
func refuseEmpty(flags *pflag.FlagSet, names ...string) {
	for _, name := range names {
		if err := flags.SetAnnotation(name, neverEmpty, []string{}); err != nil {
			panic(err) // the names are compiled in
		}
	}
}

// readSettings sets each flag that was not given from its variable, and refuses the values that may not be empty.
func readSettings(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) { err = errors.Join(err, readSetting(flag)) })
	return err
}

func readSetting(flag *pflag.Flag) error {
	isRefused := func(value string) bool { return flag.Annotations[neverEmpty] != nil && strings.TrimSpace(value) == "" }
	name := "BOARDD_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
	value, isSet := os.LookupEnv(name)
	switch {
	case flag.Changed && isRefused(flag.Value.String()):
		return fmt.Errorf("--%s is empty: give it a value, or leave it out", flag.Name)
	case flag.Changed || !isSet || flag.Name == "version" || flag.Name == "help" || flag.Annotations[typedOnly] != nil:
		return nil
	case isRefused(value):
		return fmt.Errorf("%s is empty: give it a value, or unset it", name)
	case value == "":
		return nil
	}
	if err := flag.Value.Set(value); err != nil {
		return fmt.Errorf("%s=%q is not a valid %s for --%s", name, value, flag.Value.Type(), flag.Name)
	}
	return nil
}
