// The names that mean something to a C or C++ compiler already.
#include <string.h>

#include "front.h"
#include "support/text.h"

// Keywords of C and C++, the types that the header uses, and macros that common headers and compilers define.
static const char taken_names[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " compl concept const consteval constexpr constinit const_cast continue contract_assert co_await co_return"
    " co_yield decltype default delete do double dynamic_cast else enum explicit export extern false float for"
    " friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private"
    " protected public register reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename typeof"
    " typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq plan int64_t complex"
    " imaginary noreturn errno stdin stdout stderr linux unix math_errhandling ";

bool is_taken_in_c(const char *name) { return strstr(taken_names, format(" %s ", name)); }
