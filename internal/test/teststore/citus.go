package teststore

import (
	"context"
	"crypto/rand"
	"net/url"
	"testing"

	"github.com/stretchr/testify/require"

	"linkdesk/internal/localstore"
)

// clusterUser owns the cluster's database, which has the same name. It has no special rights.
const clusterUser = "desk"

// Cluster is a Citus coordinator and its workers, on loopback.
type Cluster struct {
	Coordinator *localstore.Postgres
	Workers     []*localstore.Postgres

	t testing.TB
	// Every node knows the superuser by the coordinator's password, and clusterUser by this one.
	password string
}

// Citus starts a coordinator and two workers, set up as docs/scale.md says. The first Postgres on PATH must have Citus.
func Citus(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, password: rand.Text()}
	c.Coordinator = c.startNode()
	c.Admin().Run(`SELECT citus_set_coordinator_host('127.0.0.1', $1::text::integer)`, Port(c.Coordinator))
	c.AddWorker()
	c.AddWorker()
	return c
}

// AddWorker starts a worker that holds nothing yet.
func (c *Cluster) AddWorker() {
	c.t.Helper()
	worker := c.startNode()
	c.Workers = append(c.Workers, worker)
	c.Admin().Run(`SELECT citus_add_node('127.0.0.1', $1::text::integer)`, Port(worker))
}

// URL leads to the database as its owner.
func (c *Cluster) URL() string {
	address := addressOf(c.Coordinator)
	address.User, address.Path = url.UserPassword(clusterUser, c.password), clusterUser
	return address.String()
}

// AddUser creates a role that can sign in to every node, and opens its session on the coordinator.
func (c *Cluster) AddUser(name string) Session {
	c.t.Helper()
	password, admin := rand.Text(), c.Admin()
	admin.Run(`CREATE ROLE ` + name + ` LOGIN PASSWORD '` + password + `'`)
	admin.Run(`INSERT INTO pg_dist_authinfo VALUES (0, $1, $2)`, name, "password="+password)
	address := addressOf(c.Coordinator)
	address.User, address.Path = url.UserPassword(name, password), clusterUser
	return Connect(c.t, address.String())
}

// Dump returns the database as a script for a Postgres without Citus.
func (c *Cluster) Dump() []byte {
	c.t.Helper()
	script, err := c.Coordinator.Client(c.t.Context(), "pg_dump", "--exclude-extension=citus", "--no-owner", "--no-acl",
		"--no-comments", clusterUser).Output()
	require.NoError(c.t, err)
	return script
}

// Admin opens a superuser's session on the coordinator.
func (c *Cluster) Admin() Session {
	address := addressOf(c.Coordinator)
	address.Path = clusterUser
	return Connect(c.t, address.String())
}

// Port is the one that Citus knows a node by.
func Port(node *localstore.Postgres) string { return addressOf(node).Port() }

func addressOf(node *localstore.Postgres) *url.URL {
	address, _ := url.Parse(node.URL()) // the server wrote it
	return address
}

func (c *Cluster) startNode() *localstore.Postgres {
	c.t.Helper()
	node, err := localstore.StartPostgres(context.Background(), postgresOptions(c.t.TempDir(),
		"shared_preload_libraries=citus", "wal_level=logical", "max_connections=300", "citus.recover_2pc_interval=1s",
		"citus.node_conninfo=sslmode=disable", "citus.enable_statistics_collection=off"))
	require.NoError(c.t, err, "these tests need Citus, installed for the first Postgres on PATH: see docs/scale.md")
	c.t.Cleanup(func() { require.NoError(c.t, node.Stop()) })

	address, superuser := addressOf(node), addressOf(node).User
	if c.Coordinator != nil {
		superuser = addressOf(c.Coordinator).User
	}
	password, _ := superuser.Password()
	server := Connect(c.t, address.String())
	server.Run(`CREATE ROLE ` + clusterUser + ` LOGIN PASSWORD '` + c.password + `'`)
	server.Run(`CREATE DATABASE ` + clusterUser + ` OWNER ` + clusterUser)
	server.Run(`ALTER ROLE CURRENT_USER PASSWORD '` + password + `'`)

	address.User, address.Path = superuser, clusterUser
	database := Connect(c.t, address.String())
	database.Run(`CREATE EXTENSION citus`)
	database.Run(`INSERT INTO pg_dist_authinfo VALUES (0, current_user, $1), (0, $2, $3)`,
		"password="+password, clusterUser, "password="+c.password)
	return node
}
