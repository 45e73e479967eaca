package export

import (
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// The largest decimal that DuckDB, Spark and Polars read.
const decimalDigits, decimalBytes = 38, 16

var (
	integerType = &parquetType{
		name: "BIGINT", node: parquet.Int(64),
		holds:   func(v gjson.Result) bool { _, err := strconv.ParseInt(v.Raw, 10, 64); return err == nil },
		convert: func(v gjson.Result) parquet.Value { return parquet.Int64Value(v.Int()) },
	}
	doubleType = &parquetType{
		name: "DOUBLE", node: parquet.Leaf(parquet.DoubleType), holds: survivesAsDouble,
		convert: func(v gjson.Result) parquet.Value { return parquet.DoubleValue(v.Num) },
	}
	hugeIntegerType = decimalType(0)
	// The scale of money is fixed, so that it does not change with the day's prices. It is that of BigQuery's NUMERIC.
	moneyType       = decimalType(9)
	fineDecimalType = decimalType(18)
)

// survivesAsDouble reports whether the nearest double is printed as the same number, as it is for 0.1.
func survivesAsDouble(v gjson.Result) bool {
	written, ok := numeralOf(v)
	printed, isFinite := parseNumeral(strconv.FormatFloat(v.Num, 'e', -1, 64))
	return ok && isFinite && written == printed
}

// decimalType returns the type of decimals that have scale digits after the point.
func decimalType(scale int) *parquetType {
	return &parquetType{
		name: fmt.Sprintf("DECIMAL(%d,%d)", decimalDigits, scale),
		node: parquet.Decimal(scale, decimalDigits, parquet.FixedLenByteArrayType(decimalBytes)),
		holds: func(v gjson.Result) bool {
			if scale == 0 && strings.ContainsAny(v.Raw, ".eE") { // 5.0 is from a column of fractions
				return false
			}
			n, ok := numeralOf(v)
			zeros := n.exponent + scale
			return ok && zeros >= 0 && len(n.digits)+zeros <= decimalDigits
		},
		convert: func(v gjson.Result) parquet.Value {
			n, _ := numeralOf(v)
			unscaled, _ := new(big.Int).SetString("0"+n.digits+strings.Repeat("0", n.exponent+scale), 10)
			if strings.HasPrefix(v.Raw, "-") && unscaled.Sign() != 0 {
				unscaled.Sub(twosComplementBase, unscaled)
			}
			return parquet.FixedLenByteArrayValue(unscaled.FillBytes(make([]byte, decimalBytes)))
		},
	}
}

var twosComplementBase = new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes)

// A numeral is the size of a number: its digits, without zeros at either end, times ten to the exponent. Unlike a
// decimal of arbitrary precision, it is cheap to make and to compare even for 1e999999999.
type numeral struct {
	digits   string
	exponent int
}

func numeralOf(v gjson.Result) (_ numeral, ok bool) {
	if v.Type != gjson.Number {
		return numeral{}, false
	}
	return parseNumeral(v.Raw)
}

func parseNumeral(number string) (_ numeral, ok bool) {
	mantissa, power, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(number, "-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 16)
	padded := strings.TrimLeft(whole+fraction, "0")
	if err != nil || strings.Trim(padded, "0123456789") != "" {
		return numeral{}, false
	}
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return numeral{}, true
	}
	return numeral{digits: digits, exponent: int(exponent) - len(fraction) + len(padded) - len(digits)}, true
}
