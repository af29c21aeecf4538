#include "analysis/naming.h"

#include <string.h>

#include "analysis/dataflow.h"
#include "support/text.h"

const char *describe_place(MlirOperation op) { return describe_location(mlirOperationGetLocation(op)); }

const char *describe_location(MlirLocation location) {
  if (!mlirLocationIsAFileLineColRange(location)) return "an unknown place";
  const char *path = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)).data;
  const char *slash = strrchr(path, '/');
  return format("%s:%d", slash ? slash + 1 : path, mlirLocationFileLineColRangeGetStartLine(location));
}

const char *describe_value(MlirValue value) {
  const char *name = name_of(value);
  return name ? name : format("the value at %s", describe_place(owner_of(inside_chain(value))));
}
