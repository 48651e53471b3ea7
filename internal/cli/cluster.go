package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/boardd/boardd/internal/cluster"
	"github.com/boardd/boardd/internal/journal"
	"github.com/boardd/boardd/internal/postgres"
	"github.com/boardd/boardd/internal/retention"
	"github.com/boardd/boardd/internal/textfile"
	boarddv1 "github.com/boardd/boardd/proto/boardd/v1"
)

// clusterFlags are the flags of a server on PostgreSQL, as given.
type clusterFlags struct {
	cluster.Config
	certificate, key, authority string
}

func (f *clusterFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.Listen, "cluster", "", "join the other servers of the --postgres database, and listen for them on this `address`")
	flags.StringVar(&f.Advertise, "cluster-advertise", "", "the `address` at which they reach --cluster, if that is another")
	flags.StringVar(&f.certificate, "cluster-cert", "", "the certificate chain that this node shows to the others, in this PEM `file`")
	flags.StringVar(&f.key, "cluster-key", "", "that certificate's key, in this PEM `file`")
	flags.StringVar(&f.authority, "cluster-ca", "", "trust the nodes whose certificates come from those in this PEM `file` (default: --cluster-cert)")
	flags.DurationVar(&f.Lease, "lease", 3*time.Second, "drop a node that has not reached the database for this long")
}

func (f *clusterFlags) config(postgresURL string) (cluster.Config, error) {
	c := f.Config
	switch {
	case c.Listen != "" && postgresURL == "":
		return c, errors.New("--cluster needs --postgres, the database that the nodes share")
	case c.Listen == "" && cmp.Or(c.Advertise, f.certificate, f.key, f.authority) != "":
		return c, errors.New("the flags that begin with --cluster- need --cluster")
	case c.Lease < time.Second || c.Lease > time.Minute:
		return c, fmt.Errorf("--lease must be from 1s to 1m, not %v", c.Lease)
	default:
		return c, nil
	}
}

func (f *clusterFlags) loadTLS() (*tls.Config, error) {
	if f.Listen == "" || cmp.Or(f.certificate, f.key, f.authority) == "" {
		return nil, nil
	}
	own, err := loadKeyPair("--cluster", f.certificate, f.key)
	if err != nil {
		return nil, err
	}
	file := cmp.Or(f.authority, f.certificate)
	authorities, err := loadAuthorities("--cluster-ca", file)
	if err != nil {
		return nil, err
	}
	config, err := cluster.MutualTLS(own, authorities)
	if err != nil {
		return nil, fmt.Errorf("no node would trust --cluster-cert %s, checked against %s: %w", f.certificate, file, err)
	}
	return config, nil
}

func loadAuthorities(flag, file string) (*x509.CertPool, error) {
	pem, err := textfile.ReadPEM(file)
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, cmp.Or(err, fmt.Errorf("%s: %s holds no certificate in PEM form", flag, file))
	}
	return pool, nil
}

func migrateCommand() *cobra.Command {
	var data, url string
	cmd := &cobra.Command{
		Use: "migrate", Short: "Copy a data folder's games into PostgreSQL", Args: arguments(0, 0),
		Long: "Copy a data folder's games into PostgreSQL.\n\nStop the folder's server first, or copy a backup. The database must hold no games.\nThe folder is left as it is, and an interrupted copy leaves nothing behind.",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if url == "" {
				return errors.New("--postgres must name the database to copy into")
			}
			if data == "" {
				if data, err = defaultDataFolder(); err != nil {
					return err
				}
			}
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			return journal.ReadFolder(data, func(contents *retention.Contents) error {
				db, err := postgres.Open(ctx, url, postgres.Options{Logger: slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))})
				if err != nil {
					return err
				}
				games, entries, err := db.CopyFrom(ctx, contents)
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "copied %d games, with %d entries, to %s; serve them with --postgres\n", games, entries, db)
				}
				return errors.Join(err, db.Close())
			})
		},
	}
	cmd.Flags().StringVar(&data, "data", "", "the `folder` to copy (default: boardd in the user's data folder)")
	cmd.Flags().StringVar(&url, "postgres", "", "the database to copy into, as a `URL`")
	refuseEmpty(cmd.Flags(), "data", "postgres")
	return cmd
}

func (c *client) nodes(ctx context.Context, games []string) error {
	response, err := c.cluster.ListNodes(ctx, &boarddv1.ListNodesRequest{GameIds: games})
	return c.print(response, err, func() {
		if len(response.Nodes) == 0 {
			c.printf("this server is no part of a cluster\n")
			return
		}
		table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "NODE\tGRPC\tCLUSTER\tLIVE GAMES\tMOVES\tJOINED")
		for _, n := range response.Nodes {
			fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%s\n", n.Id, n.GrpcAddress, n.Address, n.LiveGames, n.Moves, n.JoinTime.AsTime().Local().Format(time.DateTime))
		}
		_ = table.Flush() // like every other write to the terminal
		for _, id := range games {
			c.printf("%s belongs on %s\n", id, response.Hosts[id])
		}
	})
}
