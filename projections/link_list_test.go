package projections

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"linkdesk/domain"
	"linkdesk/projections/internal/catalog"
)

// linkWalk is Links or LinksOldestFirst.
type linkWalk func(context.Context, LinkFilter, *LinkKey, int) ([]domain.Link, error)

// A page is first sought among the next 10,000 links, so the matches here lie on both sides of such stretches.
func TestEveryFilterGivesTheSameLinksInBothDirectionsHoweverFarApart(t *testing.T) {
	r := newRig(t)
	r.tamper(`
		INSERT INTO links (code, fold, code_kind, owner, team, destination, host, title, tags, redirect_type, created_at,
			position, takedown, version, search, plain_version, partition)
		SELECT n, n, 'imported', CASE WHEN n % 50 = 0 THEN 'ben' ELSE 'mia' END,
			CASE WHEN n % 4 = 0 THEN 'growth' ELSE '' END,
			'https://a.example/' || CASE WHEN marked THEN '?utm_medium=print' ELSE '' END, 'a.example', '',
			CASE WHEN marked THEN '{rare}' ELSE '{}' END::text[], 302,
			timestamptz '2020-01-01Z' + n / 3 * interval '1 second', n, false, 1, CASE WHEN marked THEN 'qz' ELSE '' END, 1,
			partition_of(n::text)
		FROM generate_series(1, 10600) AS n, LATERAL (SELECT n <= 2 OR n IN (100, 150, 600, 601, 10600) AS marked) AS m;
		ANALYZE links`)
	all := []domain.Code{"1", "2", "100", "150", "600", "601", "10600"}
	for name, c := range map[string]struct {
		filter LinkFilter
		want   []domain.Code
	}{
		"tag":         {LinkFilter{Tag: "rare"}, all},
		"two letters": {LinkFilter{Text: "QZ", Host: "a.example"}, all},
		"UTM":         {LinkFilter{UTM: domain.UTM{Medium: "print"}}, all},
		"large owner": {LinkFilter{Owner: "mia", Tag: "rare"}, []domain.Code{"1", "2", "601"}},
		"team":        {LinkFilter{Team: "growth", Tag: "rare"}, []domain.Code{"100", "600", "10600"}},
		"member": {LinkFilter{Member: "mia", MemberOf: domain.TeamsOf("growth"), Text: "qz"},
			[]domain.Code{"1", "2", "100", "600", "601", "10600"}},
		"none": {LinkFilter{Text: "zq"}, nil},
	} {
		c.filter.At = time.Now()
		codes := func(list linkWalk) (codes []domain.Code) {
			var after *LinkKey
			for more := true; more; {
				links, err := list(t.Context(), c.filter, after, 4)
				require.NoError(t, err, name)
				for _, link := range links {
					codes, after = append(codes, link.Code), new(KeyOf(link))
				}
				more = len(links) == 4
			}
			return codes
		}
		assert.Equal(t, c.want, codes(r.catalog.LinksOldestFirst), name)
		newest := codes(r.catalog.Links)
		slices.Reverse(newest)
		assert.Equal(t, c.want, newest, name)
		count, err := r.catalog.CountLinks(t.Context(), c.filter, 5)
		require.NoError(t, err)
		assert.Equal(t, min(len(c.want), 5), count, name)
	}
}

func TestTheIndexFindsTwoLettersWhateverFollowsThem(t *testing.T) {
	r := newRig(t)
	var events []domain.Event
	titles := []string{"qz", "aqza", "QZ9", "qz!", "qz~", "qz é", "qzé", "qz春", "qź", "q z", "zq", "qaz"}
	for i, title := range titles {
		link := created(domain.Code(strings.Repeat("a", i+1)))
		link.Title = title
		events = append(events, link)
	}
	tagged := created("tagged") // a tag ends the searched text
	tagged.Tags = []string{"aqz"}
	r.Append(append(events, tagged)...)
	r.catchUp()

	conditions, args := catalog.LinkFilter{Text: "qz"}.Conditions()
	tx, err := r.pool.Begin(t.Context())
	require.NoError(t, err)
	defer func() { assert.NoError(t, tx.Rollback(t.Context())) }()
	_, err = tx.Exec(t.Context(), `SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_custom_plan`)
	require.NoError(t, err)
	var plan []struct {
		Plan struct {
			Rows  float64 `json:"Actual Rows"`
			Plans []struct {
				Index string  `json:"Index Name"`
				Rows  float64 `json:"Actual Rows"`
			}
		}
	}
	require.NoError(t, tx.QueryRow(t.Context(),
		`EXPLAIN (ANALYZE, FORMAT JSON) SELECT FROM links WHERE `+conditions, args).Scan(&plan))
	assert.EqualValues(t, 10, plan[0].Plan.Rows)
	require.Len(t, plan[0].Plan.Plans, 1)
	assert.Equal(t, "links_by_words", plan[0].Plan.Plans[0].Index)
	assert.EqualValues(t, 10, plan[0].Plan.Plans[0].Rows, "the index itself leaves the others out")
}

func TestSuggestionsStartWithTheTextAndAreTheMostUsed(t *testing.T) {
	r := newRig(t)
	link := func(code domain.Code, query string, tags ...string) domain.LinkCreated {
		l := created(code)
		l.Destination, l.Tags = domain.Destination("https://a.example/?"+query), tags
		return l
	}
	theirs := link("theirs", "utm_term=secret", "secret")
	theirs.Owner = "other"
	r.Append(theirs, link("one", "utm_term=red+shoes", "Print", "Été"),
		link("two", "utm_term=red%20shoes", "Print", "sprint"),
		link("three", "utm_term=Shoes", "print", "sprint"), link("four", "", "prize"))
	r.catchUp()
	suggest := func(field domain.UTMField, text string, limit int) []Suggestion {
		found, err := r.catalog.Suggest(t.Context(),
			SuggestionQuery{Among: LinkFilter{Owner: "owner"}, UTM: field, Text: text, Limit: limit})
		require.NoError(t, err)
		return found
	}
	assert.Equal(t, []Suggestion{{"Print", 3}, {"sprint", 2}, {"prize", 1}, {"Été", 1}}, suggest("", "", 9))
	assert.Equal(t, []Suggestion{{"Print", 3}, {"prize", 1}, {"sprint", 2}}, suggest("", " PRI", 9))
	assert.Equal(t, []Suggestion{{"Print", 3}}, suggest("", "pri", 1))
	assert.Equal(t, []Suggestion{{"Été", 1}}, suggest("", "ete", 9))
	assert.Equal(t, []Suggestion{{"Shoes", 1}, {"red shoes", 2}}, suggest(domain.UTMTerm, "s", 9))
	assert.Empty(t, suggest(domain.UTMSource, "", 9))
	assert.Empty(t, suggest("", "%", 9))
}
