package document

import (
	"context"
	"strings"
	"testing"
)

func TestAFeedIsReadInTheEncodingThatItDeclares(t *testing.T) {
	feed := served("application/rss+xml", `<?xml version="1.0" encoding="ISO-8859-2"?><rss><channel>`+
		"<item><guid>b</guid><title>Dost\xeapny\x0b</title></item></channel></rss>")
	items, err := Read(t.Context(), feed, func(ctx context.Context, d *Document) ([]Item, error) { return (&Part{Document: d}).Items(ctx) })
	if err != nil || len(items) != 1 || !strings.Contains(items[0].Title, "Dostępny") {
		t.Errorf("got %+v, %v", items, err)
	}
}
