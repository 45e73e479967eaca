package message

import "fmt"

// MaxBody limits the size of a response's body in bytes, whether it comes by plain HTTP or through Chrome.
const MaxBody = 64 << 20

// BodyTooLarge is the failure of a recorded call whose body is over [MaxBody]. A call holds its failure as text.
var BodyTooLarge = fmt.Sprintf("the body is larger than %d MiB", MaxBody>>20)
