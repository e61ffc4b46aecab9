package importing

import (
	"io/fs"
	"slices"

	"gopkg.in/yaml.v3"

	"apollobar/internal/problem"
)

// configFile is urlwatch's own, which lies beside urls.yaml and may give all its jobs a filter or a header.
const configFile = "urlwatch.yaml"

// defaults are the job_defaults of that file.
type defaults struct {
	node
	// size is the room that they take in a job.
	size int
}

// readDefaults finds none if folder is nil.
func readDefaults(folder fs.FS) (defaults, *problem.Problem) {
	if folder == nil {
		return defaults{}, nil
	}
	s := store{folder: folder, room: maxYAML}
	var config struct {
		Defaults yaml.Node `yaml:"job_defaults"`
	}
	err := yaml.Unmarshal(s.read(configFile), &config)
	aliases := expander{room: maxYAML}
	all := aliases.expand(&config.Defaults, 0)
	if err != nil || s.mistake != nil || aliases.room < 0 {
		return defaults{}, badFile("has a %s beside it that cannot be read, and that may hold its jobs' filters; mend that, or move it away", configFile)
	}
	return defaults{all, maxYAML - aliases.room}, nil
}

// fill gives a job the keys that it lacks, of those that bear on a watch.
func (d defaults) fill(job node) node {
	kind := kindOf(job)
	own := map[string][]string{
		"url":     {"method", "data", "headers", "cookies", "timeout", "http_proxy", "https_proxy", "ssl_no_verify"},
		"browser": {"useragent"},
		"shell":   {"stderr"},
	}
	for _, key := range append(own[kind], "filter", "diff_filter", "compared_versions") {
		for _, value := range []node{d.get(kind).get(key), d.get("all").get(key)} {
			if job.get(key).isNull() && !value.isNull() {
				job.keys, job.items = slices.Concat([]string{key}, job.keys), slices.Concat([]node{value}, job.items)
			}
		}
	}
	return job
}
