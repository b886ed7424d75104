package words

// This file takes secrets out of text that is to be passed on.

import "regexp"

// Hidden stands for a secret.
const Hidden = "HIDDEN"

var (
	userInfo = regexp.MustCompile(`(\w://)[^/\s]*@`)
	query    = regexp.MustCompile(`(\w://[^\s?]*\?)[^\s']*=[^\s']*`)
)

// Public hides the user, the password and the query of every address in a text.
func Public(text string) string {
	return query.ReplaceAllString(userInfo.ReplaceAllString(text, "${1}"+Hidden+"@"), "${1}"+Hidden)
}
