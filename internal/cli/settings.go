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
	takesFlags = "takes flags" // its values are another program's arguments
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
	flags.VisitAll(func(flag *pflag.Flag) { err = errors.Join(err, checkSwallowed(flags, flag), readSetting(flag)) })
	return err
}

// checkSwallowed refuses a flag that has taken the next one for its value, as it does when an unset variable has no quotes.
func checkSwallowed(flags *pflag.FlagSet, flag *pflag.Flag) error {
	if !flag.Changed || flag.Annotations[takesFlags] != nil {
		return nil
	}
	values := []string{flag.Value.String()}
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		values = list.GetSlice()
	}
	for _, value := range values {
		text, dashed := strings.CutPrefix(value, "--")
		name, _, _ := strings.Cut(text, "=")
		if dashed && flags.Lookup(name) != nil {
			return fmt.Errorf("--%s has no value, and would take --%s for one: give it a value, or leave it out", flag.Name, name)
		}
	}
	return nil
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
