// Registers the dialect, and reads and writes the syntax that TableGen cannot describe.
#include "Dialect.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace dg;

static ParseResult parseWord(AsmParser &parser, StringAttr &word) {
  StringRef keyword;
  if (parser.parseKeyword(&keyword)) return failure();
  word = parser.getBuilder().getStringAttr(keyword);
  return success();
}

static void printWord(AsmPrinter &printer, StringAttr word) { printer << word.getValue(); }
static void printWord(AsmPrinter &printer, Operation *, StringAttr word) { printWord(printer, word); }

static ParseResult parseSignature(OpAsmParser &parser, ArrayAttr &modes, ArrayAttr &names, Region &code) {
  SmallVector<Attribute> modeList, nameList;
  SmallVector<OpAsmParser::Argument> arguments;
  auto parseParameter = [&]() -> ParseResult {
    StringAttr mode;
    std::string name;
    if (parseWord(parser, mode) || parser.parseString(&name)) return failure();
    modeList.push_back(mode);
    nameList.push_back(parser.getBuilder().getStringAttr(name));
    return parser.parseArgument(arguments.emplace_back(), /*allowType=*/true);
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseParameter)) return failure();
  modes = parser.getBuilder().getArrayAttr(modeList);
  names = parser.getBuilder().getArrayAttr(nameList);
  return parser.parseRegion(code, arguments);
}

static void printSignature(OpAsmPrinter &printer, Operation *, ArrayAttr modes, ArrayAttr names, Region &code) {
  printer << '(';
  llvm::interleaveComma(code.getArguments(), printer, [&](BlockArgument argument) {
    printer << cast<StringAttr>(modes[argument.getArgNumber()]).getValue() << ' ';
    printer << names[argument.getArgNumber()] << ' ';
    printer.printRegionArgument(argument);
  });
  printer << ") ";
  printer.printRegion(code, /*printEntryBlockArgs=*/false);
}

void KernelOp::getAsmBlockArgumentNames(Region &region, OpAsmSetValueNameFn setName) {
  for (auto [argument, name] : llvm::zip(region.getArguments(), getNames().getAsValueRange<StringAttr>()))
    setName(argument, name);
}

Type FieldType::parse(AsmParser &parser) {
  const SMLoc location = parser.getCurrentLocation();
  StringAttr space;
  int64_t components = 1;
  if (parser.parseLess()) return {};
  const bool faces = succeeded(parser.parseOptionalKeyword("faces"));
  if (parser.parseOptionalKeyword("uniform") && parser.parseSymbolName(space)) return {};
  if (succeeded(parser.parseOptionalComma()) && parser.parseInteger(components)) return {};
  if (parser.parseGreater()) return {};
  return parser.getChecked<FieldType>(location, parser.getContext(), space, faces, components);
}

void FieldType::print(AsmPrinter &printer) const {
  printer << (getFaces() ? "<faces " : "<");
  if (getSpace())
    printer.printSymbolName(getSpace());
  else
    printer << "uniform";
  if (getComponents() != 1) printer << ", " << getComponents();
  printer << '>';
}

#include "DgDialect.cpp.inc"
#define GET_TYPEDEF_CLASSES
#include "DgTypes.cpp.inc"
#define GET_ATTRDEF_CLASSES
#include "DgAttributes.cpp.inc"
#define GET_OP_CLASSES
#include "DgOps.cpp.inc"

// NOLINTBEGIN(clang-analyzer-core.StackAddressEscape): a false alarm inside MLIR's registration
void DgDialect::initialize() {
  addTypes<FieldType>();
  addAttributes<KronAttr, StorageAttr>();
  addOperations<
#define GET_OP_LIST
#include "DgOps.cpp.inc"
      >();
}
// NOLINTEND(clang-analyzer-core.StackAddressEscape)
