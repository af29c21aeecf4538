#include "options.h"

#include <ctype.h>
#include <libgen.h>
#include <llvm/Config/llvm-config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "fatal.h"
#include "front/errors.h"
#include "output.h"
#include "support/text.h"
#include "target.h"

#ifdef __aarch64__
#define BASELINE_CPU "generic"
#else
#define BASELINE_CPU "x86-64"
#endif

static const char usage[] =
    "usage: dgc PROGRAM.dg [-o NAME.o] [options]\n"
    "Compiles a DG operator into NAME.o and NAME.h. To link:\n"
    "  cc main.c NAME.o $(pkg-config --cflags --libs dg)\n"
    "\n"
    "Input\n"
    "  -D NAME=VALUE              replace a const by a constant expression\n"
    "  -I DIR                     look for imports in DIR, before the installed library\n"
    "  --schedule=FILE            also read the schedules in FILE\n"
    "\n"
    "Output\n"
    "  -o FILE                    the output; - prints it (default: the program's stem, in this folder)\n"
    "  --name=PREFIX              the prefix of C names (default: the output's stem)\n"
    "  -MD                        also write NAME.d, a rule for make that lists the files read\n"
    "  -MF FILE                   write that rule to FILE\n"
    "  -g                         add source lines for debuggers and profilers\n"
    "  --report[=text|json]       tell what each kernel does, and why something is not fused\n"
    "  --emit=obj|dg|planned|mlir|llvm|ptx|asm\n"
    "                             dg: before any pass; planned: before lowering; mlir: the omp or gpu dialect\n"
    "\n"
    "Machine\n"
    "  --precision=f64|f32        of fields and arithmetic (default: f64)\n"
    "  --target=openmp|cuda       (default: openmp)\n"
    "  --cpu=NAME                 native (default), x86-64-v3, x86-64-v4, neoverse-n1, or any that LLVM knows\n"
    "  --gpu=NAME                 sm_80 (default), sm_90, ...; a newer GPU compiles the PTX in the object\n"
    "\n"
    "Optimisations; the first choice is the default\n"
    "  --broadcast-fusion=on|off\n"
    "  --gradient-fusion=auto|on|off\n"
    "  --cache-blocking=on|off    has no effect on a GPU\n"
    "  --shared-memory=on|off     has no effect on a CPU\n"
    "  -O0                        all four off, unless one is given: a sweep per statement or operator\n"
    "  --fast-math                multiply by the reciprocal of a constant or shared divisor; this changes results\n"
    "\n"
    "  --help, --version\n";

static const char *const emit_words[] = {"dg", "planned", "mlir", "llvm", "ptx", "asm", "obj"};
static const char *const emit_suffixes[] = {".mlir", ".mlir", ".mlir", ".ll", ".ptx", ".s", ".o"};
static const char *const switch_words[] = {"off", "on", "auto"};
static const char *const precisions[] = {"f32", "f64"};
static const char *const targets[] = {"openmp", "cuda"};
static const char *const reports[] = {[REPORT_WORDS] = "text", [REPORT_JSON] = "json"};

typedef struct {
  char **next, **end;
} arguments;

// If the next argument is `flag`, takes it and returns its value: attached, after = on a long flag, or separate.
static const char *take_value(arguments *in, const char *flag) {
  const size_t length = strlen(flag);
  const bool is_long = flag[1] == '-';
  if (strncmp(*in->next, flag, length) != 0) return NULL;
  const char *rest = *in->next + length;
  if (is_long && *rest && *rest != '=') return NULL;
  in->next++;
  const char *value = *rest ? rest + is_long : in->next < in->end ? *in->next++ : "";
  if (!*value) fatal("%s needs a value", flag);
  return value;
}

static bool take_flag(arguments *in, const char *flag) {
  if (strcmp(*in->next, flag) != 0) return false;
  in->next++;
  return true;
}

static bool take_string(arguments *in, const char *flag, const char **string) {
  const char *value = take_value(in, flag);
  if (value) *string = value;
  return value;
}

static bool take_item(arguments *in, const char *flag, string_list *list) {
  const char *value = take_value(in, flag);
  if (value) PUSH(*list, value);
  return value;
}

static bool take_choice(arguments *in, const char *flag, const char *const *words, int count, int *choice) {
  const char *value = take_value(in, flag);
  if (!value) return false;
  *choice = find_word(value, words, count);
  if (*choice >= 0) return true;
  string_list known = {0};
  for (int i = 0; i < count; i++)
    if (words[i]) PUSH(known, words[i]);
  fatal("%s=%s is not known to this version of dgc, which has %s", flag, value, join_words(known));
}

// Choices, as indices into their words, before the defaults are settled.
typedef struct {
  int emit, report, precision, target;
  int broadcast_fusion, gradient_fusion, cache_blocking, shared_memory;
  bool unoptimised, lists_dependencies;
} choices;

static bool take_any_choice(arguments *in, choices *chosen) {
  if (take_flag(in, "--report")) return chosen->report = REPORT_WORDS;
  if (take_flag(in, "-MD")) return chosen->lists_dependencies = true;
  if (take_flag(in, "-O0")) return chosen->unoptimised = true;
  return take_choice(in, "--emit", emit_words, DG_COUNT(emit_words), &chosen->emit) ||
         take_choice(in, "--report", reports, DG_COUNT(reports), &chosen->report) ||
         take_choice(in, "--precision", precisions, DG_COUNT(precisions), &chosen->precision) ||
         take_choice(in, "--target", targets, DG_COUNT(targets), &chosen->target) ||
         take_choice(in, "--broadcast-fusion", switch_words, 2, &chosen->broadcast_fusion) ||
         take_choice(in, "--gradient-fusion", switch_words, 3, &chosen->gradient_fusion) ||
         take_choice(in, "--cache-blocking", switch_words, 2, &chosen->cache_blocking) ||
         take_choice(in, "--shared-memory", switch_words, 2, &chosen->shared_memory);
}

static _Noreturn void refuse_flag(const char *argument) {
  string_list known = {0};
  for (const char *at = usage; (at = strstr(at + 1, " --"));)
    PUSH(known, format("%.*s", (int)strcspn(at + 1, "=[, \n"), at + 1));
  const char *close = suggestion(format("%.*s", (int)strcspn(argument, "="), argument), known);
  fatal("unknown flag '%s'%s", argument, *close ? close : "; see dgc --help");
}

static void take_argument(arguments *in, options *parsed, choices *chosen) {
  if (take_flag(in, "--help") || take_flag(in, "-h")) exit(fputs(usage, stdout) < 0);
  if (take_flag(in, "--version")) exit(puts("dgc " DGC_VERSION " (LLVM " LLVM_VERSION_STRING ")") < 0);
  if (take_flag(in, "-g")) {
    parsed->debug_lines = true;
    return;
  }
  if (take_flag(in, "--fast-math")) {
    parsed->fast_math = true;
    return;
  }
  if (take_any_choice(in, chosen) || take_string(in, "-o", &parsed->output) ||
      take_string(in, "-MF", &parsed->dependencies) || take_string(in, "--name", &parsed->prefix) ||
      take_string(in, "--cpu", &parsed->cpu) || take_string(in, "--gpu", &parsed->gpu) ||
      take_item(in, "-D", &parsed->source.defines) || take_item(in, "-I", &parsed->source.include_dirs) ||
      take_item(in, "--schedule", &parsed->source.schedules))
    return;
  const char *argument = *in->next++;
  if (argument[0] == '-') refuse_flag(argument);
  if (parsed->source.path) fatal("two programs were given, '%s' and '%s'", parsed->source.path, argument);
  parsed->source.path = argument;
}

static const char *stem_of(const char *path) {
  const char *slash = strrchr(path, '/');
  return with_suffix(slash ? slash + 1 : path, "");
}

static bool is_c_name(const char *name) {
  for (const char *at = name; *at; at++)
    if (!isalnum((unsigned char)*at) && *at != '_') return false;
  return isalpha((unsigned char)name[0]);
}

static const char *choose_prefix(const options *parsed) {
  const char *prefix = parsed->prefix;
  if (prefix && !is_c_name(prefix)) fatal("--name=%s: a prefix is a letter, then letters, digits and _", prefix);
  if (!prefix) {
    char *stem =
        dg_arena_string(&compiler_arena, stem_of(is_stream(parsed->output) ? parsed->source.path : parsed->output));
    for (char *at = stem; (at = strpbrk(at, "-. +"));) *at = '_';
    if (!is_c_name(stem)) fatal("'%s' cannot start a C name; choose a prefix with --name", stem);
    prefix = stem;
  }
  if (strcmp(prefix, "dg") == 0 || strncmp(prefix, "dg_", 3) == 0)
    fatal("C names that start with dg_ belong to libdg; choose another prefix with --name");
  return prefix;
}

static switch_state settle(int given, bool unoptimised, switch_state usual) {
  return given >= 0 ? (switch_state)given : unoptimised ? SWITCH_OFF : usual;
}

// The host of a GPU has next to nothing to do, so by default its code runs anywhere.
static void settle_processors(options *parsed, emit_kind emit) {
  const bool is_cuda = strcmp(parsed->source.target, "cuda") == 0;
  if (!is_cuda && emit == EMIT_PTX) fatal("--emit=ptx needs --target=cuda");
  if (!parsed->cpu) parsed->cpu = is_cuda ? BASELINE_CPU : "native";
  if (!parsed->gpu) parsed->gpu = "sm_80";
  if (!find_gpu(parsed->gpu)) fatal("unknown GPU '%s'; dgc knows %s", parsed->gpu, join_words(known_gpus()));
  if (!is_cuda) parsed->gpu = NULL;
}

// Beside the program wherever it has been moved to, in the build folder as in an installation.
static const char *library_folder(void) {
  char *self = realpath((const char *)getauxval(AT_EXECFN), NULL); // NOLINT(performance-no-int-to-ptr)
  const char *folder = self ? format("%s/share/dg", dirname(dirname(self))) : NULL;
  free(self);
  return folder;
}

options parse_options(int argc, char **argv) {
  options parsed = {0};
  choices chosen = {.emit = EMIT_OBJECT,
                    .precision = 1,
                    .broadcast_fusion = -1,
                    .gradient_fusion = -1,
                    .cache_blocking = -1,
                    .shared_memory = -1};
  for (arguments in = {argv + 1, argv + argc}; in.next < in.end;) take_argument(&in, &parsed, &chosen);
  if (!parsed.source.path) fatal("no program was given; see dgc --help");

  const char *library = library_folder();
  if (library) PUSH(parsed.source.include_dirs, library);
  parsed.source.target = targets[chosen.target];
  settle_processors(&parsed, chosen.emit);
  parsed.real_bytes = 4 << chosen.precision;
  parsed.emit = chosen.emit;
  parsed.report = chosen.report;
  parsed.broadcast_fusion = settle(chosen.broadcast_fusion, chosen.unoptimised, SWITCH_ON);
  parsed.gradient_fusion = settle(chosen.gradient_fusion, chosen.unoptimised, SWITCH_AUTO);
  parsed.cache_blocking = settle(chosen.cache_blocking, chosen.unoptimised, SWITCH_ON);
  parsed.shared_memory = settle(chosen.shared_memory, chosen.unoptimised, SWITCH_ON);
  parsed.names_output = parsed.output != NULL;
  parsed.names_dependencies = parsed.dependencies != NULL;
  if (!parsed.output) parsed.output = format("%s%s", stem_of(parsed.source.path), emit_suffixes[parsed.emit]);
  if (chosen.lists_dependencies && !parsed.dependencies) {
    if (is_stream(parsed.output)) fatal("-MD has no place for its rule beside '%s'; name one with -MF", parsed.output);
    parsed.dependencies = with_suffix(parsed.output, ".d");
  }
  parsed.prefix = choose_prefix(&parsed);
  return parsed;
}
