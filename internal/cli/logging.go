package cli

import (
	"fmt"
	"io"
	"log/slog"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"google.golang.org/grpc/grpclog"
)

const (
	logFormatFlag = "log-format"
	jsonFormat    = "json"
)

func addLogFormat(flags *pflag.FlagSet, format *string) {
	flags.StringVar(format, logFormatFlag, "text", "text or json")
}

func newLogger(to io.Writer, levelName, format string) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(levelName)) != nil {
		return nil, fmt.Errorf("--log-level must be debug, info, warn or error, not %q", levelName)
	}
	switch options := (&slog.HandlerOptions{Level: level}); format {
	case "text":
		return slog.New(slog.NewTextHandler(to, options)), nil
	case jsonFormat:
		return slog.New(slog.NewJSONHandler(to, options)), nil
	default:
		return nil, fmt.Errorf("--log-format must be text or json, not %q", format)
	}
}

// redirectLibraries puts into the log what libraries would print in formats of their own.
func redirectLibraries(log *slog.Logger) {
	slog.SetDefault(log)
	grpcErrors := slog.NewLogLogger(log.Handler(), slog.LevelError).Writer()
	grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, grpcErrors))
}

// printFatal prints the error that has ended a command.
func printFatal(to io.Writer, cmd *cobra.Command, args []string, err error) {
	if logsInJSON(cmd, args) {
		slog.New(slog.NewJSONHandler(to, nil)).Error("cannot serve", "error", err)
	} else {
		fmt.Fprintln(to, "boardd:", err)
	}
}

// logsInJSON reads that one flag again, since a mistake in an earlier flag leaves it unread.
func logsInJSON(cmd *cobra.Command, args []string) bool {
	if cmd.Flags().Lookup(logFormatFlag) == nil {
		return false
	}
	var format string
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	addLogFormat(flags, &format)
	_ = flags.Parse(args) // The command has reported any mistake.
	_ = readSettings(flags)
	return format == jsonFormat
}
