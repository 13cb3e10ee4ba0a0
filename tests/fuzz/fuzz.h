/* Fuzz targets. libFuzzer drives them under `make fuzz`, and replay_test.c in every test run. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/files.h"
#include "support/support.h"

typedef struct {
    const char *name; /* also of its folders under seeds/ and found/ */
    /* Whether the input is accepted. Aborts if what was made of it breaks a promise. */
    bool (*run)(const byte_buffer *input, failure *error);
} fuzz_target;

/* Ends with a null name. */
extern const fuzz_target fuzz_targets[];

/* Runs a copy of exactly that size, so that a sanitizer sees any read past its end, and aborts if a
 * refusal has no reason. */
bool fuzz_run(const fuzz_target *target, const uint8_t *data, size_t size, failure *error);

void fuzz_require(bool holds, const char *promise);

bool fuzz_scene(const byte_buffer *input, failure *error);
bool fuzz_render(const byte_buffer *input, failure *error);
bool fuzz_gdshader(const byte_buffer *input, failure *error);
bool fuzz_suite(const byte_buffer *input, failure *error);

/* Changes one value of the JSON that starts the data, and keeps what follows it. Changing bytes at
 * random seldom gets past the syntax. Returns the new size, or 0 if it could not. */
size_t mutate_json(uint8_t *data, size_t size, size_t capacity, random_source *source);

#endif
