package importing

import (
	"cmp"
	"encoding/json"
)

// detectionSettings are changedetection.io's for all watches.
type detectionSettings struct {
	Headers  map[string]string `json:"headers"`
	Requests struct {
		schedule
		Proxy string `json:"proxy"`
	} `json:"requests"`
	Application struct {
		FetchBackend string                     `json:"fetch_backend"`
		IgnoreText   []string                   `json:"global_ignore_text"`
		Subtract     []string                   `json:"global_subtractive_selectors"`
		ShowsLinks   bool                       `json:"render_anchor_tag_content"`
		Tags         map[string]json.RawMessage `json:"tags"`
	} `json:"application"`
}

type schedule struct {
	Between struct{ Weeks, Days, Hours, Minutes, Seconds float64 } `json:"time_between_check"`
	// Minutes is from before there was Between.
	Minutes float64                `json:"minutes_between_check"`
	Limit   struct{ Enabled bool } `json:"time_schedule_limit"`
}

func (s schedule) seconds() float64 {
	b := s.Between
	return cmp.Or((((b.Weeks*7+b.Days)*24+b.Hours)*60+b.Minutes)*60+b.Seconds, s.Minutes*60)
}

// detectionWatch is a watch of changedetection.io, or a tag, whose lists add to those of its watches.
type detectionWatch struct {
	URL       string   `json:"url"`
	Title     string   `json:"title"`
	PageTitle string   `json:"page_title"`
	Link      string   `json:"link_to_open"`
	Tags      []string `json:"tags"`
	Paused    bool     `json:"paused"`
	Muted     bool     `json:"notification_muted"`
	schedule
	UsesDefaultSchedule bool `json:"time_between_check_use_default"`

	Method        string                       `json:"method"`
	Body          string                       `json:"body"`
	Headers       map[string]string            `json:"headers"`
	Proxy         string                       `json:"proxy"`
	FetchBackend  string                       `json:"fetch_backend"`
	Steps         []struct{ Operation string } `json:"browser_steps"`
	Script        string                       `json:"webdriver_js_execute_code"`
	IgnoresStatus bool                         `json:"ignore_status_codes"`

	// Filter is from before there was Include.
	Filter     string   `json:"css_filter"`
	Include    []string `json:"include_filters"`
	Subtract   []string `json:"subtractive_selectors"`
	IgnoreText []string `json:"ignore_text"`
	KeepText   []string `json:"extract_lines_containing"`
	Extract    []string `json:"extract_text"`
	Triggers   []string `json:"trigger_text"`
	Blockers   []string `json:"text_should_not_be_present"`

	Conditions    json.RawMessage `json:"conditions"`
	Intent        string          `json:"llm_intent"`
	Sorts         bool            `json:"sort_text_alphabetically"`
	DropsRepeats  bool            `json:"remove_duplicate_lines"`
	OnlyUnique    bool            `json:"check_unique_lines"`
	TellsAdded    bool            `json:"filter_text_added"`
	TellsRemoved  bool            `json:"filter_text_removed"`
	TellsReplaced bool            `json:"filter_text_replaced"`

	Processor string `json:"processor"`
	PriceData string `json:"track_ldjson_price_data"`
	// Restock took over from the two fields after it, and has since moved to a file of its own.
	Restock      *restock `json:"restock_settings"`
	InStockOnly  bool     `json:"in_stock_only"`
	FollowsPrice bool     `json:"follow_price_changes"`
	Overrides    bool     `json:"overrides_watch"`
}

type restock struct {
	Stock        string `json:"in_stock_processing"`
	FollowsPrice bool   `json:"follow_price_changes"`
}
