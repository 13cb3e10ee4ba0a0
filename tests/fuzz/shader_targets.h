#ifndef FUZZ_SHADER_TARGETS_H
#define FUZZ_SHADER_TARGETS_H

#include "fuzz/fuzz.h"

bool fuzz_spirv(const byte_buffer *input, failure *error);
bool fuzz_glsl(const byte_buffer *input, failure *error);

#endif
