package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

func (p *packer) zipApp(ctx context.Context) error {
	if p.notaryProfile != "" && p.identity == adHoc {
		return errors.New("an app that is signed ad hoc cannot be notarised; set SIGN_IDENTITY to a Developer ID Application certificate")
	}
	archive, err := p.archivePath("macos", ".zip")
	if err != nil {
		return err
	}
	return p.withBundle(ctx, func(bundle string) error {
		if p.notaryProfile != "" {
			if err := p.notarise(ctx, bundle); err != nil {
				return err
			}
		}
		if err := p.zip(ctx, bundle, archive); err != nil {
			return err
		}
		p.say("Wrote %s.", archive)
		return nil
	})
}

func (p *packer) zip(ctx context.Context, bundle, archive string) error {
	return p.run(ctx, nil, "ditto", "-c", "-k", "--norsrc", "--keepParent", bundle, archive)
}

// notarise staples Apple's ticket to the bundle, so that it opens even offline.
func (p *packer) notarise(ctx context.Context, bundle string) error {
	submission := filepath.Join(filepath.Dir(bundle), "submission.zip")
	if err := p.zip(ctx, bundle, submission); err != nil {
		return err
	}
	p.say("Waiting for Apple's notary service.")
	answer, err := p.output(ctx, "xcrun", "notarytool", "submit", submission, "--keychain-profile", p.notaryProfile, "--wait", "--output-format", "json")
	if err != nil {
		return fmt.Errorf("%w; NOTARY_PROFILE must be a name given to `xcrun notarytool store-credentials`", err)
	}
	// notarytool exits 0 for a rejection too.
	var verdict struct{ ID, Status string }
	if json.Unmarshal(answer, &verdict) != nil || verdict.Status != "Accepted" {
		_ = p.run(ctx, nil, "xcrun", "notarytool", "log", verdict.ID, "--keychain-profile", p.notaryProfile) // it can only add the reasons
		return fmt.Errorf("the notary service did not accept the app (%s); its log is above", bytes.TrimSpace(answer))
	}
	return p.run(ctx, nil, "xcrun", "stapler", "staple", bundle)
}

// writeFormula writes the committed source as an archive, and a formula that
// builds it once it has been published under RELEASE_URL.
func (p *packer) writeFormula(ctx context.Context) error {
	// Nothing that would mean something in a Ruby string.
	if !regexp.MustCompile(`^(https|file)://[\w.~%+:@/-]+$`).MatchString(p.releaseURL) {
		return errors.New("set RELEASE_URL to the https address of the folder in which the source archive will be published")
	}
	archive, err := p.archivePath("source", ".tar.gz")
	if err != nil {
		return err
	}
	if err := p.run(ctx, nil, "git", "archive", "--prefix", bar+"-"+p.version+"/", "--output", archive, "HEAD"); err != nil {
		return err
	}
	source, err := os.ReadFile(archive)
	if err != nil {
		return err
	}
	homepage, _, _ := strings.Cut(p.releaseURL, "/releases/")
	formula := filepath.Join("dist", bar+".rb")
	err = fillIn(bar+".rb.tmpl", formula, struct{ Homepage, URL, Version, SHA256 string }{
		homepage, p.releaseURL + "/" + filepath.Base(archive), p.version, fmt.Sprintf("%x", sha256.Sum256(source)),
	})
	if err == nil {
		p.say("Wrote %s and %s.", archive, formula)
	}
	return err
}

func fillIn[T any](source, target string, values T) error {
	t, err := template.ParseFiles(source)
	if err != nil {
		return err
	}
	var filled bytes.Buffer
	if err := t.Execute(&filled, values); err != nil {
		return err
	}
	return os.WriteFile(target, filled.Bytes(), 0o644)
}
