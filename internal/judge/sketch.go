package judge

import (
	"encoding/base64"
	"encoding/binary"
	"hash/fnv"

	"apollobar/internal/document/prose"
)

// lineSketch stands for a text of any size. Each line falls in one bucket, which
// holds the sum of its lines' hashes. So a line that is the only change in its
// bucket is known by its hash being the difference.
type lineSketch [1024]uint32

func (s *lineSketch) place(line string) (bucket int, hash uint32) {
	h := fnv.New64a()
	h.Write([]byte(line))
	sum := h.Sum64()
	return int(uint32(sum) % uint32(len(s))), uint32(sum >> 32)
}

func sketchOf(text string) *lineSketch {
	var s lineSketch
	for line := range passages(text) {
		bucket, hash := s.place(line)
		s[bucket] += hash
	}
	return &s
}

func (s *lineSketch) String() string {
	encoded, _ := binary.Append(nil, binary.BigEndian, s[:])
	return base64.StdEncoding.EncodeToString(encoded)
}

// parseSketch reads a damaged sketch as that of no text.
func parseSketch(text string) *lineSketch {
	var s lineSketch
	encoded, _ := base64.StdEncoding.DecodeString(text)
	_, _ = binary.Decode(encoded, binary.BigEndian, s[:])
	return &s
}

// roughDiff shows the lines that are surely new since the text that old stands for.
func roughDiff(old *lineSketch, text string) string {
	now := sketchOf(text)
	var added []string
	for line := range passages(text) {
		if bucket, hash := now.place(line); now[bucket]-old[bucket] == hash && len(added) < len(now) {
			added = append(added, "+ "+prose.Start(line, maxDiffLine))
		}
	}
	if len(added) == 0 {
		return "Lines were removed, moved or widely rewritten; the text is too long to show which."
	}
	return shortList(added, len(added), "new lines")
}
