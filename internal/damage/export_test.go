package damage

// The tests forge files of a real store. They are outside this package, since the store imports it.

const LogBlock, LongHeader = logBlock, longHeader

var (
	Castagnoli = castagnoli
	FileNumber = fileNumber
	ReadBlock  = readBlock
	ReadFile   = readFile
)
