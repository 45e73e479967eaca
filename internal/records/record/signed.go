package record

import (
	"regexp"
	"slices"
	"strings"
)

// These name parameters in lower case, as [parameter.isAmong] takes them.
var (
	// signatureParameters hold the signature of an address that is valid only for a while.
	signatureParameters = []string{
		"signature", "sig", "hmac", "x-amz-signature", "x-goog-signature", "x-oss-signature", "x-signature",
		"auth_key", "hdnts", "hdnea", "__token__", "__cld_token__",
	}
	expiryParameters = []string{"expires", "expire", "expiry", "expiration", "expires_at", "x-expires", "validfrom", "validto"}
	// tokenParameters hold a signature if their value looks random, or if the address also has an expiry.
	tokenParameters = []string{"token", "access_token", "auth", "jwt", "sign", "oh"}
	// signedWithParameters come with a signature: who has signed, when, and for what. Without a signature, a name such as
	// st or t may mean anything.
	signedWithParameters = []string{
		"x-amz-*", "x-goog-*", "x-oss-*", "awsaccesskeyid", "googleaccessid", "ossaccesskeyid", "policy", "key-pair-id", "keyname",
		"se", "st", "sv", "skoid", "sktid", "skt", "ske", "skv", // Azure
		"oe", "_nc_*", // Meta
		"exp", "e", "t", "ts", "timestamp", "nonce", "md5", "hash", "s",
	}
)

var unixTime = regexp.MustCompile(`^\d{10}`)

func (p parameter) provesSigning() bool {
	isExpiry := p.isAmong(expiryParameters) || p.name == "exp" && unixTime.MatchString(p.value) // exp=3 may be years of experience
	return isExpiry || p.isAmong(signatureParameters) || p.isAmong(tokenParameters) && isToken(p.value)
}

// Unsigned returns a link without the parameters that differ from visit to visit although the link leads to the same
// place: its signature, its expiry and the visitor's session. A text that is no link is returned as it is.
func Unsigned(link string) string {
	if !strings.Contains(link, "=") || !isLinkOrPath(link) {
		return link
	}
	isSigned := slices.ContainsFunc(parametersOf(link), parameter.provesSigning)
	return withoutParameters(link, func(p parameter) bool {
		isOfSignature := isSigned && (p.provesSigning() || p.isAmong(tokenParameters) || p.isAmong(signedWithParameters))
		return isOfSignature || p.name != "s" && p.mayBeSession() // a lone s may as well be the digest of a file
	})
}
