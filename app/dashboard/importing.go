package dashboard

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"apollobar/dispatcher"
	"apollobar/internal/client"
	"apollobar/internal/files/importing"
	"apollobar/internal/problem"
)

const importPath = "/import"

// uploadPatience is for a backup on a slow disk.
const uploadPatience = 5 * time.Minute

func (s *site) routeImport(mux *http.ServeMux) {
	mux.HandleFunc("GET "+importPath, s.servePage(func(*http.Request, dispatcher.Snapshot) page {
		return page{template: "import", frame: frame{Title: "Import"}}
	}))
	// The body is the file itself. An import writes no reference to a secret, whoever asks for it.
	mux.HandleFunc("POST "+importPath, func(w http.ResponseWriter, r *http.Request) {
		deadlines := http.NewResponseController(w)
		_ = deadlines.SetReadDeadline(time.Now().Add(uploadPatience))
		_ = deadlines.SetWriteDeadline(time.Now().Add(2 * uploadPatience))
		result, err := s.importUpload(r)
		if err != nil {
			refused(http.StatusUnprocessableEntity, terms.Refusal(err).Error()).write(w)
			return
		}
		for _, o := range result.Added {
			for i := range o.Warnings {
				o.Warnings[i] = sentence(o.Warnings[i])
			}
		}
		for i := range result.LeftOut {
			result.LeftOut[i].Reason = sentence(result.LeftOut[i].Reason)
		}
		s.fragment("imported", result).write(w)
	})
}

// bodyLimit is the most that a request may bring.
func bodyLimit(r *http.Request) int64 {
	if r.URL.Path == importPath {
		return importing.MaxBackup
	}
	return maxBody
}

func (s *site) importUpload(r *http.Request) (client.Imported, error) {
	// A zip is read from its end, and may be too large to hold. The copy has no name, since it may have credentials.
	spool, err := os.CreateTemp("", "apollo-bar-import-")
	var size int64
	if err == nil {
		defer spool.Close()
		if err = os.Remove(spool.Name()); err == nil {
			size, err = io.Copy(spool, r.Body)
		}
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return client.Imported{}, fmt.Errorf("the file is past the limit of %d GiB; unpack it, and import its folder with `apollo-watch import`", importing.MaxBackup>>30)
	} else if err != nil {
		return client.Imported{}, fmt.Errorf("the file cannot be taken in (%w); check the free space, and choose it again", problem.WithoutPath(err))
	}
	file, err := importing.Read("the file", io.NewSectionReader(spool, 0, size))
	if err != nil {
		return client.Imported{}, err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	return s.client.Import(s.ctx, file, client.ImportOptions{DryRun: !r.URL.Query().Has("save")})
}
