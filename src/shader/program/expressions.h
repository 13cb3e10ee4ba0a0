/* Short names for writing out operations. Each needs a `builder *build` in scope. The order in
 * which operands are made is the C compiler's choice, and changes no result. */
#ifndef SHADER_PROGRAM_EXPRESSIONS_H
#define SHADER_PROGRAM_EXPRESSIONS_H

#include "shader/program/builder.h"

#define OP1(code, a) emit1(build, OP_##code, a)
#define OP2(code, a, b) emit2(build, OP_##code, a, b)
#define OP3(code, a, b, c) emit3(build, OP_##code, a, b, c)
#define FLOAT(number) emit_float(build, number)
#define INT(number) emit_int(build, number)

#endif
