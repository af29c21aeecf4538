add_library(dgc-front STATIC
  c_names.c declare.c errors.c extern.c front.c imports.c kernel.c operator.c parameters.c read_file.c schedule.c source.c
  builtins/builtins.c builtins/elimination.c builtins/fields.c builtins/math.c builtins/matrices.c builtins/modal.c builtins/spaces.c builtins/tensors.c
  emit/fields.c emit/linearity.c emit/operators.c emit/statements.c
  evaluate/arithmetic.c evaluate/call.c evaluate/expression.c evaluate/index.c evaluate/list.c
  evaluate/object.c evaluate/place.c evaluate/scope.c evaluate/statement.c evaluate/tensor.c evaluate/variable.c
  levels/emit.c levels/gaps.c levels/level.c levels/loop.c levels/settle.c levels/trial.c levels/zeros.c
  load/cells.c load/load.c load/matrix_market.c load/npy.c load/table.c
  syntax/lexer.c syntax/parse_declaration.c syntax/parse_expression.c syntax/parse_statement.c syntax/parser.c)
target_include_directories(dgc-front PRIVATE .)
target_link_libraries(dgc-front PUBLIC dg-dialect)
