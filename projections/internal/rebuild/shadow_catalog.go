package rebuild

import (
	"context"
	"crypto/rand"
	_ "embed" // for the queries
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// These queries read the live tables out of Postgres's catalog. Each file says what it returns.
var (
	//go:embed shadow_live.sql
	liveTables string
	//go:embed shadow_obstacles.sql
	obstaclesQuery string
	//go:embed shadow_shape.sql
	shapeQuery string
	//go:embed shadow_switch.sql
	switchQuery string
)

var errReshaped = errors.New("the tables' columns, indexes or constraints were changed while it ran")

// stage says when a statement of shadow_shape.sql runs.
type stage int

const (
	stageDescribed stage = iota
	stageTable
	stageKey
	stageFull
)

// shape is how to make tables like the live ones.
type shape []shapeStep

type shapeStep struct {
	Stage     stage
	Statement string
}

func (s shape) at(stages ...stage) (statements []string) {
	for _, step := range s {
		if slices.Contains(stages, step.Stage) {
			statements = append(statements, step.Statement)
		}
	}
	return statements
}

// same ignores the order, which changes with the indexes' sizes.
func (s shape) same(other shape) bool {
	return len(s) == len(other) && !slices.ContainsFunc(s, func(step shapeStep) bool {
		return !slices.Contains(other, step)
	})
}

// inspect returns the live tables' shape, or an error that names all that a rebuild would lose.
func (s *shadow) inspect(ctx context.Context) (shape, error) {
	rows, _ := s.conn.Query(ctx, liveTables+obstaclesQuery, s.tables, s.schema, s.columns)
	obstacles, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return nil, err
	}
	if len(obstacles) > 0 {
		return nil, fmt.Errorf(`nothing was changed, because it could not keep: %s. See "Rebuild" in the runbook`,
			strings.Join(obstacles, "; "))
	}
	rows, _ = s.conn.Query(ctx, liveTables+shapeQuery, s.tables, s.schema)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[shapeStep])
}

// script runs a query about the live tables that returns statements, and joins them.
func (s *shadow) script(ctx context.Context, query string) (string, error) {
	rows, _ := s.conn.Query(ctx, liveTables+query, s.tables, s.schema)
	statements, err := pgx.CollectRows(rows, pgx.RowTo[string])
	return inBlock(statements...), err
}

// inBlock makes one statement of several, each of which may itself be several. Citus sends its workers the text that a
// statement came in, and only a block gives each its own.
func inBlock(statements ...string) string {
	quote := "$_" + rand.Text() + "$"
	var body strings.Builder
	for _, statement := range statements {
		body.WriteString(strings.TrimSuffix(statement, ";") + ";\n")
	}
	return "DO " + quote + " BEGIN\n" + body.String() + "END " + quote + ";\n"
}
