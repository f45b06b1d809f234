package linkfile_test

import (
	"archive/zip"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"linkdesk/domain"
	"linkdesk/internal/linkfile"
)

func TestAWorkbookIsReadByWhatItsCellsHold(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	defer book.Close()
	_, linksErr := book.NewSheet("Links")
	_, oldErr := book.NewSheet("Old")
	padded, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("000")})
	day := time.Date(2027, 4, 3, 9, 30, 0, 0, time.UTC)
	require.NoError(t, errors.Join(linksErr, oldErr, styleErr,
		book.SetCellStr("Sheet1", "A1", "Notes"),
		book.SetCellStr("Old", "A1", "url"),
		book.SetSheetRow("Links", "A2", &[]string{"url", "alias", "expiresAt"}),
		book.SetSheetRow("Links", "A3", &[]any{u, 120000, day}),
		book.SetSheetRow("Links", "A4", &[]any{"Our shop", 7}),
		book.SetCellStyle("Links", "B4", "B4", padded),
		book.SetCellHyperLink("Links", "A4", u+"/shop", "External"),
		book.SetSheetRow("Links", "A6", &[]any{u, day}),
		book.SetCellStr("Links", "A7", u),
		book.SetCellHyperLink("Links", "A7", u+"/other", "External"),
		book.SetCellFormula("Links", "A8", `HYPERLINK("`+u+`/f","Here")`),
		book.SetCellStr("Links", "B8", "f"),
	))
	file, err := book.WriteToBuffer()
	require.NoError(t, err)

	assert.Equal(t, "3 120000 2027-04-03T09:30; 4 007 /shop; 6 !alias; 7 !row; 8 f /f", summary(t, file.String()))
	_, warnings, err := read(file.String(), linkfile.Options{MaxUnzipped: 1 << 20})
	require.NoError(t, err)
	assert.Contains(t, warnings, `"Old"`)
	requireRefused(t, file.String(), linkfile.Options{MaxUnzipped: 1000}, domain.TooLarge, "1000 bytes")
}

func TestOtherArchivesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for part, cause := range map[string]string{"content.xml": ".ods", "Index/Document.iwa": ".numbers", "a.csv": "zip"} {
		var file strings.Builder
		archive := zip.NewWriter(&file)
		_, err := archive.Create(part)
		require.NoError(t, errors.Join(err, archive.Close()))
		requireRefused(t, file.String(), linkfile.Options{}, domain.Rejected, cause)
	}
}
