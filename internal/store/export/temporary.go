package export

import (
	"fmt"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// temporaryFileError says that err concerns the temporary folder, so that the user does not blame the output's disk. It
// returns nil if err is nil.
func temporaryFileError(err error) error {
	if err == nil {
		return nil
	}
	return hint.Wrap(fmt.Errorf("keeping the rows in a temporary file: %w", err),
		"set TMPDIR (TMP on Windows) to a folder with room, or use JSON Lines, which needs none")
}
