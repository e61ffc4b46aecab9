package assets

import (
	"bytes"
	"image/color"
	"image/png"
	"testing"
)

func pixels(t *testing.T, file []byte) (all []color.NRGBA) {
	t.Helper()
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			all = append(all, color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA))
		}
	}
	return all
}

// systray garbles half-transparent colours on Linux.
func TestColourIconsAreOpaqueOrClear(t *testing.T) {
	for _, icon := range []Icon{Plain, Unread, Alert, Paused, PausedUnread} {
		for _, c := range pixels(t, icon.PNG()) {
			if c.A != 0 && c.A != 255 {
				t.Fatalf("icon %d has the pixel %v", icon, c)
			}
		}
	}
}

func TestAlertIsRedAndHasItsOwnOutline(t *testing.T) {
	plain, alert := pixels(t, Plain.PNG()), pixels(t, Alert.PNG())
	var red, outside int
	for i, c := range alert {
		if c.R > 200 && c.G < 80 {
			red++
		}
		if c.A != plain[i].A {
			outside++
		}
	}
	if red < len(alert)/3 || outside < len(alert)/4 || Alert.Template() != nil {
		t.Errorf("of %d pixels, %d are red and %d differ in outline", len(alert), red, outside)
	}
}

func TestUnreadAndPausedShowAtSixteenPoints(t *testing.T) {
	for name, image := range map[string]func(Icon) []byte{"colour": Icon.PNG, "template": Icon.Template} {
		for _, pair := range [][2]Icon{{Plain, Unread}, {Plain, Paused}, {Paused, PausedUnread}, {Unread, PausedUnread}} {
			one, other := pixels(t, image(pair[0])), pixels(t, image(pair[1]))
			changed := 0
			for i := range one {
				if one[i] != other[i] {
					changed++
				}
			}
			if points := changed * 16 * 16 / len(one); points < 20 {
				t.Errorf("the %s icons %v differ in %d square points", name, pair, points)
			}
		}
	}
}
