// Command icons draws Apollo Bar's icons, a sun rising over a bar, into a folder.
package main

import (
	"bytes"
	"image"
	"image/png"
	"log"
	"math"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: icons FOLDER")
	}
	for name, img := range icons() {
		if err := save(filepath.Join(os.Args[1], name), img); err != nil {
			log.Fatal(err)
		}
	}
}

func save(path string, img image.Image) error {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, img); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

func icons() map[string]*image.NRGBA {
	const (
		templatePixels = 32 // systray draws 16 points
		colourPixels   = 128
		appPixels      = 1024
		onTile         = 0.8
	)
	var (
		black = solid(rgb{})
		white = solid(rgb{255, 255, 255})
		red   = solid(rgb{240, 52, 42})
		blue  = solid(rgb{64, 200, 255})
		gold  = gradient(4, rgb{255, 222, 110}, 11, rgb{255, 160, 50})
		sky   = gradient(1, rgb{22, 30, 84}, 16, rgb{84, 56, 140})

		horizon = stroke(1.5, 13, 14.5, 13, 2)
		// The dot of unread news takes the place of the second ray.
		sun       = sunWithRays(1.5, 18, 54, 90, 126, 162)
		unreadSun = sunWithRays(1.5, 18, 90, 126, 162)
		dot       = disc(13, 3.5, 3)
		pauseSign = union(stroke(5.8, 3.2, 5.8, 9.2, 2.5), stroke(10.2, 3.2, 10.2, 9.2, 2.5))
		// Beside the dot, it moves over.
		pauseAside = union(stroke(3.4, 3.2, 3.4, 9.2, 2.5), stroke(7.6, 3.2, 7.6, 9.2, 2.5))

		panelTile = layer{shape: tile(16, 3.6), paint: sky}
		panelBar  = layer{shape: horizon.scaled(onTile), paint: white}
	)
	return map[string]*image.NRGBA{
		"plain-template.png":  render(templatePixels, layer{shape: union(sun, horizon), paint: black}),
		"unread-template.png": render(templatePixels, layer{shape: union(unreadSun, horizon, dot), paint: black}),

		"paused-template.png":        render(templatePixels, layer{shape: union(pauseSign, horizon), paint: black}),
		"paused-unread-template.png": render(templatePixels, layer{shape: union(pauseAside, horizon, dot), paint: black}),

		"plain.png": hardEdged(render(colourPixels, panelTile, panelBar,
			layer{shape: sun.scaled(onTile), paint: gold})),
		"unread.png": hardEdged(render(colourPixels, panelTile, panelBar,
			layer{shape: unreadSun.scaled(onTile), paint: gold},
			layer{shape: disc(12.5, 3.5, 3.5), paint: sky},
			layer{shape: disc(12.5, 3.5, 2.9), paint: blue})),
		"paused.png": hardEdged(render(colourPixels, panelTile, panelBar,
			layer{shape: pauseSign.scaled(onTile), paint: gold})),
		"paused-unread.png": hardEdged(render(colourPixels, panelTile, panelBar,
			layer{shape: pauseAside.scaled(onTile), paint: gold},
			layer{shape: disc(12.5, 3.5, 3.5), paint: sky},
			layer{shape: disc(12.5, 3.5, 2.9), paint: blue})),
		"alert.png": hardEdged(render(colourPixels,
			layer{shape: triangle(2.4, 13.2, 6.2).grown(1.8), paint: red},
			layer{shape: union(stroke(8, 5.2, 8, 9, 2), disc(8, 12, 1.2)), paint: white})),

		// macOS app icons are an 824-pixel tile on a 1024-pixel canvas.
		"app.png": render(appPixels,
			layer{shape: tile(12.7, 2.9).lowered(0.18), paint: black, blur: 0.7, clear: 0.65},
			layer{shape: tile(12.875, 2.9), paint: sky},
			layer{shape: disc(8, 8.6, 2.8), paint: solid(rgb{255, 130, 90}), blur: 5.6, clear: 0.6},
			layer{shape: sunWithRays(1.1, 18, 54, 90, 126, 162).lowered(-0.3).scaled(0.62), paint: gold},
			layer{shape: stroke(1.2, 12.5, 14.8, 12.5, 1.4).scaled(0.62), paint: white}),
	}
}

// sunWithRays is half a sun, with a ray at each angle in degrees.
func sunWithRays(rayWidth float64, angles ...float64) shape {
	const x, y, inner, outer = 8, 10.5, 5.7, 7.2
	parts := []shape{disc(x, y, 3.75).above(11)}
	for _, angle := range angles {
		sin, cos := math.Sincos(angle * math.Pi / 180)
		parts = append(parts, stroke(x+inner*cos, y-inner*sin, x+outer*cos, y-outer*sin, rayWidth))
	}
	return union(parts...)
}
