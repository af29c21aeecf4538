#include "analysis/naming.h"

#include "base/replace.h"
#include "support/text.h"

const char *describe_place(MlirOperation op) { return describe_location(mlirOperationGetLocation(op)); }

const char *describe_location(MlirLocation location) {
  if (!mlirLocationIsAFileLineColRange(location)) return "an unknown place";
  const char *path = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)).data;
  return format("%s:%d", dg_file_name(path), mlirLocationFileLineColRangeGetStartLine(location));
}

const char *describe_value(MlirValue value) {
  const char *name = name_of(value);
  return name ? name : format("the value at %s", describe_place(owner_of(inside_chain(value))));
}
