package model

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// gguf writes the file format of llama.cpp and Ollama, in its version 3.
type gguf struct {
	settings, index, weights bytes.Buffer
	settingCount, tensors    uint64
}

// The format's codes for types.
const (
	ggufUint32  = uint32(4)
	ggufInt32   = uint32(5)
	ggufFloat32 = uint32(6)
	ggufString  = uint32(8)
	ggufArray   = uint32(9)
)

func put(b *bytes.Buffer, values ...any) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			put(b, uint64(len(text)), []byte(text))
		} else if err := binary.Write(b, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
}

func (g *gguf) set(name string, typeAndValue ...any) {
	put(&g.settings, name)
	put(&g.settings, typeAndValue...)
	g.settingCount++
}

// tensor adds 32-bit floats. Every size here keeps the next one aligned.
func (g *gguf) tensor(name string, weight func() float32, shape ...uint64) {
	put(&g.index, name+".weight", uint32(len(shape)), shape, uint32(0), uint64(g.weights.Len()))
	count := uint64(1)
	for _, n := range shape {
		count *= n
	}
	for range count {
		put(&g.weights, weight())
	}
	g.tensors++
}

func (g *gguf) bytes() []byte {
	var file bytes.Buffer
	put(&file, []byte("GGUF"), uint32(3), g.tensors, g.settingCount, g.settings.Bytes(), g.index.Bytes())
	put(&file, make([]byte, -file.Len()&31), g.weights.Bytes())
	return file.Bytes()
}

// randomModel is a llama of one small layer with random weights, to which each byte is a token.
func randomModel() []byte {
	const width, hidden = 32, 64
	const normal, unknown, control, oneByte = 1, 2, 3, 6
	vocabulary, kinds := []any{"<unk>", "<s>", "</s>", "▁"}, []int32{unknown, control, control, normal}
	for b := range 256 {
		vocabulary, kinds = append(vocabulary, fmt.Sprintf("<0x%02X>", b)), append(kinds, oneByte)
	}
	size := uint64(len(vocabulary))

	var g gguf
	g.set("general.architecture", ggufString, "llama")
	g.set("general.file_type", ggufUint32, uint32(0))
	g.set("llama.context_length", ggufUint32, uint32(32768))
	g.set("llama.block_count", ggufUint32, uint32(1))
	g.set("llama.embedding_length", ggufUint32, uint32(width))
	g.set("llama.feed_forward_length", ggufUint32, uint32(hidden))
	g.set("llama.attention.head_count", ggufUint32, uint32(1))
	g.set("llama.attention.layer_norm_rms_epsilon", ggufFloat32, float32(1e-5))
	g.set("tokenizer.ggml.model", ggufString, "llama")
	g.set("tokenizer.ggml.tokens", append([]any{ggufArray, ggufString, size}, vocabulary...)...)
	g.set("tokenizer.ggml.token_type", ggufArray, ggufInt32, size, kinds)
	g.set("tokenizer.ggml.scores", ggufArray, ggufFloat32, size, make([]float32, size))

	source := rand.New(rand.NewPCG(1, 1))
	random := func() float32 { return float32(source.NormFloat64() / 20) }
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		g.tensor(name, func() float32 { return 1 }, width)
	}
	for _, name := range []string{"q", "k", "v", "output"} {
		g.tensor("blk.0.attn_"+name, random, width, width)
	}
	g.tensor("blk.0.ffn_gate", random, width, hidden)
	g.tensor("blk.0.ffn_up", random, width, hidden)
	g.tensor("blk.0.ffn_down", random, hidden, width)
	g.tensor("token_embd", random, width, size)
	g.tensor("output", random, width, size)
	return g.bytes()
}
