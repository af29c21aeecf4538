#include "target.h"

#include "declarations.h"

static MlirAttribute entry(MlirAttribute dictionary, const char *name) {
  if (!dictionary.ptr || !mlirAttributeIsADictionary(dictionary)) return (MlirAttribute){0};
  return mlirDictionaryAttrGetElementByName(dictionary, ir_ref(name));
}

static const char *word(MlirAttribute dictionary, const char *name, const char *otherwise) {
  const char *given = ir_as_string(entry(dictionary, name));
  return given ? given : otherwise;
}

static int number(MlirAttribute dictionary, const char *name, int otherwise) {
  return (int)ir_as_integer(entry(dictionary, name), otherwise);
}

target target_of(MlirOperation inside) {
  const MlirAttribute given = ir_get(find_module(inside), "dg.target");
  return (target){.prefix = word(given, "prefix", "module"),
                  .architecture = word(given, "architecture", "x86_64"),
                  .features = word(given, "features", "avx avx2 fma"),
                  .real_bytes = number(given, "real_bytes", 8),
                  .lanes = number(given, "lanes", 4),
                  .registers = number(given, "registers", 16),
                  .l1_bytes = number(given, "l1_bytes", 32 << 10),
                  .l2_bytes = number(given, "l2_bytes", 256 << 10)};
}

static MlirNamedAttribute named(const char *name, MlirAttribute value) {
  return mlirNamedAttributeGet(mlirIdentifierGet(ir_context(), ir_ref(name)), value);
}

void set_target(MlirOperation module, const target *machine) {
  const MlirNamedAttribute entries[] = {
      named("prefix", ir_string(machine->prefix)),      named("architecture", ir_string(machine->architecture)),
      named("features", ir_string(machine->features)),  named("real_bytes", ir_integer(machine->real_bytes)),
      named("lanes", ir_integer(machine->lanes)),       named("registers", ir_integer(machine->registers)),
      named("l1_bytes", ir_integer(machine->l1_bytes)), named("l2_bytes", ir_integer(machine->l2_bytes))};
  ir_set(module, "dg.target", mlirDictionaryAttrGet(ir_context(), DG_COUNT(entries), entries));
}
