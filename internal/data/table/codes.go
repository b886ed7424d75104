package table

// This file lists the codes of a table's errors, and of the notes on how it was read.

import "github.com/gevreg/gevreg/internal/base/notice"

// A code has no Values unless its line names them.
const (
	Empty          notice.Code = "table-empty"         // no file holds a line
	Damaged        notice.Code = "table-damaged"       // a file or a block cannot be read to the end
	Changed        notice.Code = "table-changed"       // the table changed while it was in use
	ForeignFormat  notice.Code = "table-format"        // a file, or a column of it, is of a kind that is not read
	NoParquet      notice.Code = "parquet-not-read"    // Options.Parquet is not set
	NoZip          notice.Code = "zip-not-read"        // Options.Unzip is not set
	ManyMembers    notice.Code = "many-in-zip"         // a zip archive holds several files
	WhichSheet     notice.Code = "which-sheet"         // a workbook has several sheets. Values: one of them
	NoSheet        notice.Code = "no-sheet"            // Options.Sheet names none
	UnsavedFormula notice.Code = "unsaved-formula"     // a formula has no saved value; a note if only the last row has such
	ChosenMember   notice.Code = "chosen-in-zip"       // a note: a zip archive holds documents besides
	Bookkeeping    notice.Code = "bookkeeping"         // a note: some columns are their writer's own. Values: those
	HiddenSheets   notice.Code = "hidden-sheets"       // a note: hidden sheets are not read
	HiddenRows     notice.Code = "hidden-rows"         // a note: hidden rows are read
	MergedCells    notice.Code = "merged-cells"        // a note: merged cells are repeated down their rows
	MixedPercents  notice.Code = "mixed-percents"      // a note: only some of a column's numbers are percentages
	OverLimit      notice.Code = "table-over-limit"    // a row, a page or the number of columns is too large
	LongCells      notice.Code = "long-cells"          // the cells in use are too long
	NotUTF8        notice.Code = "not-utf8"            // the text is in another encoding
	NoHeader       notice.Code = "no-header"           // the first line holds only numbers
	UnlikeHeader   notice.Code = "unlike-header"       // a text file's columns are not the first file's
	BadColumns     notice.Code = "bad-columns"         // names repeat, or columns differ between parts or in length
	NoColumn       notice.Code = "no-column"           // Values: the name, and then any column's name that is a number
	NoMarkedColumn notice.Code = "no-column-for-marks" // MissingIn names no column. Values: the name, and then its marks
	Ragged         notice.Code = "ragged-row"          // a row has too many cells, or too few
	AfterQuote     notice.Code = "text-after-quote"    // text follows a closing quote
	OpenQuote      notice.Code = "open-quote"          // a quote never closes
	JoiningQuotes  notice.Code = "quotes-join-rows"    // a quoted cell holds what look like whole rows
	SkippedLines   notice.Code = "skipped-lines"       // a note: there are lines above the header
	RowNames       notice.Code = "row-names"           // a note: the first cells are R's row names
	PlainQuotes    notice.Code = "plain-quotes"        // a note: quotes are read as ordinary characters
	DecimalComma   notice.Code = "decimal-comma"       // a note: commas are read as decimal marks
	MaybeThousands notice.Code = "maybe-thousands"     // a note: a decimal mark may separate thousands
)

// The codes about a column's type. Values hold the cell, where there is one that could mean missing.
const (
	NotANumber     notice.Code = "not-a-number" // the cell; "word", "infinite", "formatted", "thousands" or "date"; and the variable, if it could be a factor
	NotADate       notice.Code = "not-a-date"
	UnclearDate    notice.Code = "unclear-date"     // the order of the day and the month is unknown
	OtherDateOrder notice.Code = "other-date-order" // a date does not exist in its column's order
	MixedUnits     notice.Code = "mixed-units"
	DashForZero    notice.Code = "dash-for-zero"
	ReadAsMissing  notice.Code = "read-as-missing" // a note
	Percentages    notice.Code = "percentages"     // a note
	DatesRead      notice.Code = "dates-read"      // a note
)

// These concern the lines of a text file that are no rows.
const (
	TwoHeaders    notice.Code = "two-headers"       // either of two lines may be the header. Values: the number of lines above the second
	RowAsHeader   notice.Code = "row-as-header"     // the first line is like the rows below it
	MaybeTotal    notice.Code = "maybe-total"       // a last row may be a total. Values: the number of lines from it on, and of those after it
	LongFooter    notice.Code = "long-footer"       // Options.Footer is more than can be held back
	MixedEscapes  notice.Code = "mixed-escapes"     // one part has backslash escapes, and another may
	WholeFile     notice.Code = "needs-whole-file"  // the file cannot be read in splits
	MaybeRow      notice.Code = "header-may-be-row" // a note: the header looks like a row
	BelowHeader   notice.Code = "below-header"      // a note: a rule, units or a second header are passed over
	InnerRule     notice.Code = "rule-between-rows" // a note: rules are passed over
	SkippedFooter notice.Code = "skipped-footer"    // a note: there are lines below the last row
)
