package catalog

import "linkdesk/domain"

// These conditions on a row of links are domain.Route.StatusAt in SQL, at the time @at. They are separate comparisons,
// and not one CASE, so that the partial indexes on links can serve them.
const (
	isEnabled = `disabled_at IS NULL`
	isUnended = isEnabled + ` AND (expires_at IS NULL OR expires_at > @at)`
	isActive  = isUnended + ` AND (starts_at IS NULL OR starts_at <= @at)`

	// A timeless link is active whatever the time. Each row of hosts keeps a count of those, so that a query has to
	// count only the links that have dates.
	hasDates   = `(starts_at IS NOT NULL OR expires_at IS NOT NULL)`
	isTimeless = isEnabled + ` AND NOT ` + hasDates
)

// withActiveLinks is a FROM item with the rows of hosts that a query selects, and the column active_links.
// The links are counted in a query of their own, since Citus cannot look into them for each row of another node.
func withActiveLinks(selectHosts string) string {
	return `(
		WITH chosen AS MATERIALIZED (` + selectHosts + `)
		SELECT chosen.*, timeless_links + coalesce(dated.links, 0) AS active_links FROM chosen LEFT JOIN (
			SELECT host, count(*) AS links FROM links
			WHERE host = ANY (ARRAY(SELECT host FROM chosen)) AND ` + hasDates + ` AND ` + isActive + ` GROUP BY host
		) AS dated USING (host)
	) AS hosts`
}

// timelessLink is isTimeless for the projector.
func timelessLink(l domain.Link) bool {
	return l.DisabledAt == nil && l.StartsAt == nil && l.ExpiresAt == nil
}

func statusCondition(status domain.Status) string {
	switch status {
	case domain.Disabled:
		return `NOT ` + isEnabled
	case domain.Expired:
		return isEnabled + ` AND expires_at <= @at`
	case domain.Scheduled:
		return isUnended + ` AND starts_at > @at`
	default:
		return isActive
	}
}
